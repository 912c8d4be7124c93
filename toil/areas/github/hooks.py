"""Functions for GitHub's overlay."""


def quote_search_terms(text: str) -> str:
    """Quote each term of `text`, so that GitHub reads none as a qualifier or an operator."""
    terms = text.replace('"', " ").replace("\\", " ").split()
    return " ".join(f'"{term}"' for term in terms)


FUNCTIONS = {"phrases": quote_search_terms}
