"""Helpers that build the responses of a mock code host."""

from tests.support.loopback import Reply


def paginate_rows(request, rows):
    """Return the rows of the requested page, and a Link header if rows remain."""
    page, page_size = int(request.query.get("page", 1)), int(request.query.get("per_page", 20))
    link = f'<http://127.0.0.1/?page={page + 1}&per_page={page_size}>; rel="next"'
    headers = {"Link": link} if page * page_size < len(rows) else {}
    return Reply(rows[(page - 1) * page_size : page * page_size], headers=headers)


def route_by_path_suffix(server):
    """Return a dict to fill, which maps a path suffix to a response or to a function."""
    responses = {}

    def build_response(request):
        response = next(
            candidate for suffix, candidate in responses.items() if request.path.endswith(suffix)
        )
        return response(request) if callable(response) else response

    server.response = build_response
    return responses
