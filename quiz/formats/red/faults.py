"""What can be wrong in a trivia list."""

from leonardo.quiz.formats.problems import Advice


class RedCause(Advice):
    BAD_ENTRY = (
        "This is not a question with a list of answers. End the question with a colon, start each "
        "answer with “- ”, and put quotes around a text that has a colon or starts with a sign."
    )
    ALIASES = "YAML aliases copy too much of this file. Write the answers out."
