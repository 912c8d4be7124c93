import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply

BLUE = {"r": 0, "g": 0.4, "b": 1, "a": 1}


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("figma", server.url)


def build_box(x, y, width, height):
    return {"absoluteBoundingBox": {"x": x, "y": y, "width": width, "height": height}}


def test_layers_are_summarized_with_boxes_relative_to_the_parent(server):
    label = {"id": "1:3", "name": "Label", "type": "TEXT"}
    old = {"id": "1:4", "name": "Old", "type": "GROUP"}
    button = {"id": "1:2", "name": "Button", "type": "FRAME"}
    text = {
        "characters": "Pay",
        "style": {"fontFamily": "Inter", "fontSize": 14.0, "letterSpacing": 0},
        "fills": [{"type": "SOLID", "color": BLUE, "opacity": 0.5}],
        "opacity": 0,
    }
    frame = {
        "layoutMode": "HORIZONTAL",
        "paddingLeft": 16,
        "strokeWeight": 1,
        "strokes": [],
        "fills": [{"type": "SOLID", "color": BLUE}, {"type": "IMAGE", "visible": False}],
        "children": [label | build_box(116, 208.004, 30, 20) | text, old | {"visible": False}],
    }
    server.response = {
        "nodes": {"1:2": {"document": button | build_box(100, 200, 80, 36) | frame}, "9:9": None}
    }

    result = assert_success(call_cli("figma", "node", "get", "aB3", "--ids", "1-2", "--ids", "9:9"))

    assert server.requests[0].query == {"ids": "1:2,9:9"}
    assert result == [
        {
            **button,
            "box": [0, 0, 80, 36],
            "layout": "HORIZONTAL",
            "padding": [0, 0, 0, 16],
            "fills": ["#0066ff"],
            "children": [
                {
                    **label,
                    "box": [16, 8, 30, 20],
                    "text": "Pay",
                    "fills": ["#0066ff80"],
                    "font": {"family": "Inter", "size": 14},
                    "opacity": 0,
                },
                {**old, "hidden": True},
            ],
        },
        {"id": "9:9", "missing": True},
    ]


def test_variables_name_their_modes_and_aliases(server):
    def build_variable(name, value):
        return {"name": name, "variableCollectionId": "c", "valuesByMode": {"1:0": value}}

    variables = {
        "a": build_variable("blue", BLUE),
        "b": build_variable("link", {"type": "VARIABLE_ALIAS", "id": "a"}),
    }
    collections = {"c": {"name": "Theme", "modes": [{"modeId": "1:0", "name": "Dark"}]}}
    server.response = {"meta": {"variables": variables, "variableCollections": collections}}

    assert assert_success(call_cli("figma", "variable", "list", "aB3")) == [
        {"name": "blue", "collection": "Theme", "values": {"Dark": "#0066ff"}},
        {"name": "link", "collection": "Theme", "values": {"Dark": {"alias": "blue"}}},
    ]


def test_versions_are_paginated_by_the_link_in_the_response(server):
    pagination = {"next_page": f"{server.url}/v1/files/aB3/versions?page_size=30&before=2"}
    server.queue_responses(
        {"versions": [{"id": "2"}], "pagination": pagination},
        {"versions": [{"id": "1"}], "pagination": {}},
    )
    assert [row["id"] for row in assert_success(call_cli("figma", "file", "versions", "aB3"))] == [
        "2",
        "1",
    ]
    assert server.requests[1].query["before"] == "2"


def test_folder_input_overrides_the_default_team(server, connect):
    connect("figma", server.url, team="12")
    assert_success(call_cli("figma", "folder", "list"))
    assert_success(call_cli("figma", "folder", "list", "--folder", "55"))
    paths = [request.path for request in server.requests]
    assert paths == ["/v2/teams/12/folders", "/v2/folders/55/folders"]


def test_bad_token_is_recognized_in_an_error_body_with_a_boolean_flag(server):
    server.response = Reply({"error": True, "status": 403, "message": "Invalid token"}, 403)
    assert "new token" in assert_error(call_cli("connections", "test", "figma"), "AUTH")["fix"]


def test_connection_test_distinguishes_invalid_token_from_missing_scope(server):
    server.response = Reply({"status": 403, "err": "Invalid token"}, 403)
    assert_error(call_cli("connections", "test", "figma"), "AUTH")

    server.response = Reply({"status": 403, "err": "Invalid scope(s)"}, 403)
    assert assert_success(call_cli("connections", "test", "figma"))["status"] == "valid"


@pytest.mark.parametrize(
    ("action", "key", "value"),
    [("get", "nodes", {"document": {"id": "1:2"}}), ("export", "images", "https://img.example/1")],
)
def test_null_nodes_are_reported(server, action, key, value):
    server.response = {key: {"9:9": None}}
    assert (
        "9:9"
        in assert_error(run_command_line(f"figma node {action} aB3 --ids 9:9"), "NOT_FOUND")[
            "message"
        ]
    )

    server.response = {key: {"1:2": value, "9:9": None}}
    assert get_warning_codes(run_command_line(f"figma node {action} aB3 --ids 1:2 --ids 9:9")) == [
        "INCOMPLETE"
    ]


def test_render_error_in_a_200_is_an_error(server):
    server.response = {"err": "Render timeout", "images": {}}
    assert (
        "Render timeout"
        in assert_error(run_command_line("figma node export aB3 --ids 1:2"), "HTTP")["message"]
    )


def test_layer_shows_visibility_stroke_sides_and_mixed_styles(server):
    node = {
        "id": "1:2",
        "visible": False,
        "strokes": [{"type": "SOLID", "color": BLUE}],
        "strokeWeight": 1,
        "individualStrokeWeights": {"top": 0, "right": 0, "bottom": 2, "left": 0},
        "characterStyleOverrides": [0, 0, 7],
    }
    server.response = {"nodes": {"1:2": {"document": node}}}
    [layer] = assert_success(run_command_line("figma node get aB3 --ids 1:2"))
    assert layer["strokeWidth"] == [0, 0, 2, 0]
    assert (layer["hidden"], layer["mixedStyles"]) == (True, True)


def test_variables_include_the_overrides_of_an_extended_collection(server):
    variable = {"name": "link", "variableCollectionId": "base", "valuesByMode": {"1:0": BLUE}}
    composed_color = {"color": BLUE, "opacity": {"type": "VARIABLE_ALIAS", "id": "remote"}}
    collections = {
        "base": {"name": "Base", "modes": [{"modeId": "1:0", "name": "Dark"}]},
        "brand": {
            "name": "Brand",
            "modes": [{"modeId": "2:0", "name": "Dark"}],
            "variableOverrides": {"a": {"2:0": composed_color}},
        },
    }
    server.response = {"meta": {"variables": {"a": variable}, "variableCollections": collections}}
    expected_values = {"Dark": {"color": "#0066ff", "opacity": {"alias": "remote"}}}
    assert assert_success(run_command_line("figma variable list aB3"))[1:] == [
        {"name": "link", "collection": "Brand", "values": expected_values}
    ]


def test_api_read_of_a_team_library_page_is_partial(server):
    server.response = {"meta": {"styles": [{"key": "a"}], "cursor": {"before": 1, "after": 30}}}
    assert get_warning_codes(run_command_line("figma api read /v1/teams/12/styles")) == ["PARTIAL"]
