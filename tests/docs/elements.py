#!/usr/bin/python3
"""Checks that docs/elements.md describes the built plugin. With --write, makes it do so."""

import argparse
import difflib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gi
from examples import EXAMPLES

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst

PAGE = Path(__file__).resolve().parents[2] / "docs/elements.md"
MARK = "<!-- The rest is written by tests/docs/elements.py --write. -->\n"
COMMON = ("device", "zero-copy", "stats")
UNBOUNDED = 2**31 - 1


def number(value: float) -> str:
    return f"{value:.12g}"


def values_and_default(spec: Any) -> tuple[str, str]:
    default = spec.default_value
    if spec.value_type.is_a(GObject.TYPE_ENUM):
        nicks = {key: value.value_nick for key, value in spec.enum_class.__enum_values__.items()}
        return ", ".join(f"`{nick}`" for nick in nicks.values()), f"`{nicks[int(default)]}`"
    if spec.value_type.is_a(GObject.TYPE_FLAGS):
        flags = spec.flags_class.__flags_values__
        nicks = {bit: value.first_value_nick for bit, value in flags.items()}
        chosen = "+".join(nick for bit, nick in nicks.items() if bit & int(default))
        return "flags " + ", ".join(f"`{nick}`" for nick in nicks.values()), f"`{chosen}`"
    if spec.name.endswith("color"):
        return "0xAARRGGBB", f"{default:#010x}"
    if spec.value_type == GObject.TYPE_BOOLEAN:
        return "boolean", str(default).lower()
    if not hasattr(spec, "minimum"):
        kinds = {"gchararray": "text", "GstStructure": "structure", "GstValueArray": "array"}
        return kinds[spec.value_type.name], ""
    if spec.maximum < UNBOUNDED:
        return f"{number(spec.minimum)} to {number(spec.maximum)}", number(default)
    return "number" if spec.minimum < 0 else f"from {number(spec.minimum)}", number(default)


def table(specs: list[Any]) -> Iterator[str]:
    if specs:
        yield from ("| Property | Values | Default | Meaning |", "|---|---|---|---|")
        for spec in specs:
            values, default = values_and_default(spec)
            meaning = spec.blurb.replace("<", "\\<").replace("|", "\\|")
            yield f"| `{spec.name}` | {values} | {default} | {meaning} |"
        yield ""


def own_properties(kind: Any) -> list[Any]:
    specs = GObject.list_properties(kind)
    owners = ("GstCL", "GstVideoDirection")
    return [spec for spec in specs if spec.owner_type.name.startswith(owners)]


def formats(element: Any) -> list[str]:
    caps = element.get_pad_template("src").get_caps()
    structure: str = "" if caps.is_any() else caps.get_structure(0).to_string()
    return structure.partition("format=(string){")[2].partition("}")[0].replace(",", " ").split()


def describe(factory: Any, all_formats: list[str]) -> Iterator[str]:
    element = factory.create(None)
    templates = sorted(element.get_pad_template_list(), key=lambda t: str(t.name_template))
    pads = ", ".join(f"`{template.name_template}`" for template in templates)
    yield from (f"## {factory.get_name()}", "")
    yield f"{factory.get_metadata('description')}. Pads: {pads}."
    if formats(element) not in ([], all_formats):
        yield f"Formats: {', '.join(formats(element))}."
    yield ""
    if factory.get_name() == "clfilterapp":
        yield from ("[The C API](api.md#clfilterapp) has examples.", "")
    else:
        yield from ("```sh", EXAMPLES[factory.get_name()], "```", "")
    yield from table([spec for spec in own_properties(type(element)) if spec.name not in COMMON])
    for template in templates:
        kind = template.props.gtype
        if kind.name.startswith("GstCL") and own_properties(kind):
            yield from (f"On the pad `{template.name_template}`:", "")
            yield from table(own_properties(kind))


def reference() -> Iterator[str]:
    plain = Gst.ElementFactory.make("clupload")
    yield from ("", "## On every element", "", f"Formats: {', '.join(formats(plain))}.")
    yield from ("Every other raw format goes [by way of the host](colour.md#formats).", "")
    yield from table([plain.find_property(name) for name in COMMON])
    factories = Gst.Registry.get().get_feature_list_by_plugin("opencl")
    for factory in sorted(factories, key=lambda factory: str(factory.get_name())):
        yield from describe(factory, formats(plain))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()

    Gst.init(None)
    old = PAGE.read_text(encoding="utf-8")
    new = old.partition(MARK)[0] + MARK + "\n".join(reference())
    if arguments.write:
        PAGE.write_text(new, encoding="utf-8")
        return 0
    sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), new.splitlines(True)))
    return old != new


if __name__ == "__main__":
    sys.exit(main())
