// Connects the front end to a notebook's kernel, through anywidget.

export default {
  render({ model, el }) {
    const host = el.appendChild(document.createElement("div"));
    // Or JupyterLab would take digits, arrows and Enter as its own commands.
    host.dataset.lmSuppressShortcuts = "true";
    host.onkeydown = event => event.stopPropagation();
    const explorer = mount(host, {
      send: request => model.send(request),
      save: state => {
        model.set("state", state);
        model.save_changes();
      },
    });
    model.on("msg:custom", explorer.receive);
    explorer.start(model.get("state"));
    return () => model.off("msg:custom", explorer.receive);
  },
};
