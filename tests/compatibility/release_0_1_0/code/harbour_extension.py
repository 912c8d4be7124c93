"""A handler and hooks, written as the manual of version 0.1.0 describes."""

FUNCTIONS = {"shout": lambda text: text.upper()}


def prepare_request(request):
    return request._replace(headers={**request.headers, "X-Hook": "prepared"})


def redact(request, answer):
    return answer | {"pin": "hidden"} if isinstance(answer, dict) and "pin" in answer else answer


def copy_boat(call, inputs):
    from toil_generated.harbour import boat

    original = boat.get_boat(call.client, inputs["id"])
    created = boat.create_boat(call.client, body={"name": original["name"]})
    return boat.update_boat(call.client, created["id"], body={"description": "A copy."})
