"""Why a spectrum is not exact, and which effort to try. An effort is only named where more work can help."""

from ..base.budget import MOST_BY_EFFORT, Budget, effort_advice, next_effort, table_shortfall
from ..engine.cones import Cone
from ..engine.evaluator import Evaluator
from ..structure.diagrams import MOST_VARIABLES
from ..structure.diagrams.ordering import candidate_orders, looks_hopeless
from .parts.base import UNAFFORDABLE, Part
from .parts.expansion import most_tree_terms, tree_term_bound


def why_inexact(cone: Cone, part: Part | None, budget: Budget) -> str:
    """For a cone that is too wide for any table, and has this part or none."""
    if cone.subcircuit is None:
        return "it has no gates"
    netlist, root = cone.subcircuit.netlist, int(cone.subcircuit.roots[0])
    if part is not None:
        if part.work >= UNAFFORDABLE:
            return "its decision diagram is too wide for the memory allowed"
        advice = effort_advice(budget, part.work / (budget.pair_work or 1))
        return f"its decision diagram is too wide for the budget ({advice})"
    if (terms := tree_term_bound(netlist)) and terms <= MOST_BY_EFFORT["diagram_nodes"] // 2:
        advice = effort_advice(budget, terms / most if terms > (most := most_tree_terms(budget)) else None)
        return f"its tree has too many terms for the budget ({advice})"
    if budget.effort >= 1 and budget.diagram_nodes >= MOST_BY_EFFORT["diagram_nodes"]:
        return "no decision diagram was found in the memory allowed"
    if budget.effort >= 1 and netlist.inputs <= MOST_VARIABLES:
        probe = Evaluator(cone.subcircuit)
        if all(looks_hopeless(probe, order) for order in candidate_orders(netlist, root)):
            return "its decision diagram is too wide, at any effort, in every order that is tried"
    return f"it has no decision diagram within the budget ({effort_advice(budget)})"


def advice_on_samples(cone: Cone, budget: Budget) -> str | None:
    """For a sampled spectrum. A function that has no gates limits its samples itself."""
    shortfall = table_shortfall(budget, len(cone.inputs))
    if shortfall and len(cone.inputs) <= cone.allowance.table_inputs:
        return effort_advice(budget, shortfall)
    return None if cone.subcircuit is None else f"effort {next_effort(budget):.12g} gives narrower intervals"
