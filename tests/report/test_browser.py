"""The page in Chromium: its layout, its sorting and its links."""

import html
import json
import os
import re
import subprocess

import pytest
from commands import run
from conftest import program

NAMES = ("<b>", "</script><i>", '"x')
B, SCRIPT, QUOTE = map(json.dumps, NAMES)
SOURCE = f"""input {B}, {SCRIPT}, {QUOTE}, x[12]  # </pre><script>document.title = 'run'</script>
output "<i>and" = {B} & {SCRIPT} & {QUOTE}
output parity = XOR(x)
output "</title>vote" = MAJ(x[:3])
output wire = ~{B}
"""
# Frames the page wide, narrow and with no scripts, uses it as a reader would, and writes down what it finds.
PROBE = """<iframe src="report.html" width="1200"></iframe><iframe src="report.html" width="360"></iframe>
<iframe src="report.html" width="1200" sandbox="allow-same-origin"></iframe><script>
onload = () => { document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, root = page.documentElement;
    const table = [...page.querySelectorAll("table")].find(each => each.rows[0].cells[0].innerText == "output");
    const names = () => [...table.tBodies[0].rows].map(row => row.cells[0].innerText);
    const sorted = title => {
        [...table.rows[0].cells].find(each => each.innerText == title).click();
        return names();
    };
    const orders = [names(), sorted("influence"), sorted("influence"), sorted("output")];
    [...table.querySelectorAll("a")].find(each => each.innerText == "</title>vote").click();
    const target = page.querySelector(":target");
    return {
        orders,
        target: target.innerText,
        target_top: target.getBoundingClientRect().top,
        overflow: root.scrollWidth - root.clientWidth,
        cut_off: table.parentElement.scrollWidth - table.parentElement.clientWidth,
        broken: [...page.images].filter(each => !each.naturalWidth).length,
        // A chart fills its column, while a drawing of a few gates keeps its own size.
        narrowest: Math.min(...[...page.images].filter(each => !each.closest(".picture")).map(each => each.width)),
        injected: page.querySelectorAll("b, i").length + page.scripts.length - 1,
        dead: [...page.links].filter(each => !page.querySelector(each.getAttribute("href"))).length,
        fetched: frame.contentWindow.performance.getEntriesByType("resource").length,
        text: page.body.innerText,
    };
})); };
</script>"""
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    command = [program("chromium"), "--headless", *QUIET.split(), "--disable-component-update"]
    folder = tmp_path_factory.mktemp("browser")
    (folder / "f.circ").write_text(SOURCE)
    (folder / "probe.html").write_text(PROBE)
    run("analyze", folder / "f.circ", "--html", folder / "report.html")
    command += [f"--user-data-dir={folder / 'profile'}", "--allow-file-access-from-files"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    command += ["--dump-dom", (folder / "probe.html").as_uri()]
    dump = subprocess.run(command, capture_output=True, check=True, timeout=90).stdout.decode()
    found = json.loads(html.unescape(re.search("<body>(.*)</body>", dump, re.S)[1]))
    return dict(zip(("wide", "narrow", "no scripts"), found, strict=True))


@pytest.mark.slow
def test_a_click_on_a_title_sorts_the_table(seen):
    written, largest_first, smallest_first, by_name = seen["wide"]["orders"]
    assert written == ["<i>and", "parity", "</title>vote", "wire"]
    assert largest_first == ["parity", "</title>vote", "wire", "<i>and"]
    assert smallest_first == largest_first[::-1]
    assert by_name == sorted(written)


def test_without_scripts_the_table_is_whole_and_keeps_its_order(seen):
    assert seen["no scripts"]["orders"] == [seen["wide"]["orders"][0]] * 4


@pytest.mark.parametrize("frame", ["wide", "narrow", "no scripts"])
def test_a_row_links_to_its_section(seen, frame):
    assert seen[frame]["target"].startswith("Output </title>vote")
    assert abs(seen[frame]["target_top"]) < 2


@pytest.mark.parametrize("frame", ["wide", "narrow"])
def test_the_page_is_whole_and_names_stay_text(seen, frame):
    faults = {key: seen[frame][key] for key in ("overflow", "broken", "injected", "dead", "fetched")}
    assert faults == dict.fromkeys(faults, 0)
    for text in (*NAMES, "<script>document.title"):
        assert text in seen[frame]["text"]


def test_tables_and_pictures_fit(seen):
    assert seen["wide"]["cut_off"] == 0
    assert seen["wide"]["narrowest"] > 450
    assert seen["narrow"]["narrowest"] > 300
