"""The course: its notebooks, which `lmndsl examples --course` writes out, and the checks of their exercises."""

from ..base.lookup import look_up
from .answers import Unanswered, WrongAnswer, require_answer
from .exercises import EXERCISES

__all__ = ["check"]


def check(name: str, answer: object, **given: object) -> None:
    """Prints whether the answer to an exercise is right, or a hint if there is none yet.

    `given` is what the question is about, such as its function. The right answer is computed from that.
    """
    exercise = look_up(name, EXERCISES, "exercise")
    try:
        require_answer(answer)
        exercise.judge(answer, **given)
    except Unanswered:
        print(f"Not answered yet. Replace the ... with your answer, and run the cell again.\nHint: {exercise.hint}")
    except WrongAnswer as wrong:
        print(f"Not right yet. {wrong}\nHint: {exercise.hint}")
    else:
        print(f"Right! {exercise.moral}")
