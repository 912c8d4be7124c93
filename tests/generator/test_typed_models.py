"""Generated types have full depth, discriminated unions, docstrings and stable names."""

import ast
import subprocess
import sys

import pytest

from tests.support.examples import ROOT
from tests.support.interfaces import assert_error, assert_success, call_cli

STRING = {"type": "string"}
INTEGER = {"type": "integer"}


def build_object(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def build_reference(name, prefix="#/components/schemas"):
    return {"$ref": f"{prefix}/{name}"}


def build_post(operation_id, schema, **keys):
    content = {"application/json": {"schema": schema}}
    operation = {
        "operationId": operation_id,
        "requestBody": {"required": True, "content": content},
        "responses": {"200": {"content": content}},
    }
    return {"post": operation | keys}


def build_vehicles(discriminator, prefix="#/components/schemas"):
    def extend_schema(parent, **properties):
        return {"allOf": [build_reference(parent, prefix), build_object(**properties)]}

    return {
        "Vehicle": build_object(["kind"], kind=STRING, name=STRING)
        | {"discriminator": discriminator},
        "Bike": extend_schema("Vehicle", gears=INTEGER),
        "Tandem": extend_schema("Bike", seats=INTEGER),
        "Car": extend_schema("Vehicle", doors=INTEGER),
    }


def read_models(project):
    return (project.package / "models.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("dialect", ["implicit", "mapping", "swagger"])
def test_subtype_fields_are_inputs_for_that_subtype(served_project, server, dialect):
    bike_tag, car_tag = ("bike", "car") if dialect == "mapping" else ("Bike", "Car")
    if dialect == "swagger":
        parameter = {"in": "body", "name": "body", "schema": {"$ref": "#/definitions/Vehicle"}}
        document = {
            "swagger": "2.0",
            "paths": {"/vehicles": {"post": {"parameters": [parameter]}}},
            "definitions": build_vehicles("kind", "#/definitions"),
        }
    else:
        mapping = {"bike": "#/components/schemas/Bike", "car": "Car"}
        discriminator = {"propertyName": "kind", "mapping": mapping if dialect == "mapping" else {}}
        paths = {"/vehicles": build_post("createVehicle", build_reference("Vehicle"))}
        document = served_project.build_document(paths, schemas=build_vehicles(discriminator))
    served_project.assert_success("add", "harbour", served_project.write_file(document))
    server.response = {"kind": bike_tag}
    command = ["harbour", "vehicle", "create", "--allow-write", "--kind"]

    assert_success(call_cli(*command, bike_tag, "--gears", "3"))
    assert_success(call_cli(*command, "Tandem", "--gears", "3", "--seats", "2"))
    rejected = call_cli(*command, car_tag, "--gears", "3")

    assert_error(rejected, "INVALID_INPUT")
    assert f"not {car_tag}" in rejected["error"]["message"]
    assert [request.json for request in server.requests] == [
        {"kind": bike_tag, "gears": 3},
        {"kind": "Tandem", "gears": 3, "seats": 2},
    ]


TYPED_PROGRAM = """
from toil.runtime import Client
from toil_generated.harbour import bike, order, pet, vehicle

def run(client: Client) -> None:
    order.create_order(client, body={"a": {"a": {"a": {"a": {"a": {"size": "small"}}}}}})
    order.create_order(client, body={"a": {"a": {"a": {"a": {"a": {"size": "tiny"}}}}}})  # error
    order.create_order(client, body={"currency": "C99"})
    order.create_order(client, body={"currency": "C100"})  # error
    created = vehicle.create_vehicle(client, body={"kind": "Bike", "gears": 3})
    if created["kind"] == "Bike":
        created["gears"] + 1
        created["doors"]  # error
    vehicle.create_vehicle(client, body={"kind": "Car", "gears": 3})  # error
    bike.create_bike(client, body={"kind": "Tandem", "seats": 2})
    bike.create_bike(client, body={"kind": "Car"})  # error
    pet.create_pet(client, body={"species": "cat", "lives": 9, "name": "Tom"})
    pet.create_pet(client, body={"species": "dog", "lives": 9})  # error
"""


def test_mypy_rejects_wrong_deep_values_and_wrong_subtypes(generator_project, monkeypatch):
    nested = build_object(size={"enum": ["small", "large"]})
    for _ in range(4):
        nested = build_object(a=nested)
    currency = {"enum": [f"C{number}" for number in range(100)]}
    pet = build_object(name=STRING) | {
        "oneOf": [
            build_object(species={"const": "cat"}, lives=INTEGER),
            build_object(species={"const": "dog"}, breed=STRING),
        ]
    }
    generator_project.add_area(
        {
            "/orders": build_post("createOrder", build_object(a=nested, currency=currency)),
            "/vehicles": build_post("createVehicle", build_reference("Vehicle")),
            "/bikes": build_post("createBike", build_reference("Bike")),
            "/pets": build_post("createPet", pet),
        },
        schemas=build_vehicles({"propertyName": "kind"}),
    )
    program = generator_project.write_file(TYPED_PROGRAM, "program.py")
    monkeypatch.setenv("MYPYPATH", str(generator_project.root / "generated"))
    # Only `toil.runtime` is needed, so mypy does not have to analyze the rest of toil.
    generator_project.write_file("", "toil/__init__.py")
    generator_project.write_file((ROOT / "toil" / "runtime.py").read_bytes(), "toil/runtime.py")

    process = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--no-site-packages", program.name],
        cwd=program.parent,
        capture_output=True,
        text=True,
    )

    errors = [line.split(":")[:2] for line in process.stdout.splitlines() if ": error:" in line]
    lines = enumerate(TYPED_PROGRAM.splitlines(), 1)
    expected = {("program.py", str(number)) for number, line in lines if line.endswith("# error")}
    assert set(map(tuple, errors)) == expected, process.stdout


def test_deep_and_union_types_do_not_rename_existing_classes(generator_project):
    owner = build_object(name=STRING)
    deep = build_object(a=build_object(b=build_object(c=build_reference("x.y.z.Item"))))
    schemas = {
        "Pet": {"oneOf": [build_reference("Cat"), build_reference("Dog")]},
        "Cat": build_object(species={"const": "cat"}, owner=owner),
        "Dog": build_object(species={"const": "dog"}),
        "x.y.z.Item": build_object(deep=STRING),
        "Item": build_object(shallow=STRING),
        "PetUnion": build_object(members=INTEGER),
    }
    body = build_object(item=build_reference("Item"), union=build_reference("PetUnion"))
    generator_project.add_area(
        {
            "/a": build_post("a", deep),
            "/b": build_post("b", build_reference("Pet")),
            "/c": build_post("c", body),
        },
        schemas=schemas,
    )
    namespace = {}

    exec(read_models(generator_project), namespace)

    expected_fields = {
        "Item": ["shallow"],
        "Item2": ["deep"],
        "Pet": ["owner", "species"],
        "PetOwner": ["name"],
        "PetUnion": ["members"],
    }
    assert {name: list(namespace[name].__annotations__) for name in expected_fields} == (
        expected_fields
    )


def test_recursive_merged_objects_have_finitely_many_classes(generator_project):
    node = build_reference("Node")
    schemas = {"Node": {"anyOf": [build_object(next=node, a=STRING), build_object(next=node)]}}

    generator_project.add_area({"/nodes": build_post("createNode", node)}, schemas=schemas)

    source = read_models(generator_project)
    assert source.count("class ") < 6
    assert "dict[str, Any]" not in source


def test_docstrings_contain_the_prose_as_text(generator_project):
    text = 'Say """ and \\N{x} ' + "at length " * 12 + "\\"
    schema = build_object(name=STRING | {"description": text}) | {"description": "A boat."}
    parameter = {"in": "query", "name": "dryRun", "description": text, "schema": STRING}
    post = build_post("createBoat", build_reference("Boat"), parameters=[parameter])

    generator_project.add_area({"/boats": post}, schemas={"Boat": schema})

    boat_class = ast.parse(read_models(generator_project)).body[-1]
    function = ast.parse((generator_project.package / "boat.py").read_text()).body[-1]
    assert ast.get_docstring(boat_class) == "A boat."
    assert boat_class.body[-1].value.value.split() == text.split()
    assert ast.get_docstring(function).split() == f"POST /boats Args: dry_run: {text}".split()
