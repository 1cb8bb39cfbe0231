"""Lists the public interface of the library crates from rustdoc's JSON, one fact a line.

A line changes only if a user's program could notice. So it names no private module, argument or lifetime.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

# The compiler implements these, and no program on stable Rust can name them.
UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


def facts(root: Path, target: Path) -> set[str]:
    """The features and public items of each published library in the workspace at `root`."""
    command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    packages = json.loads(subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout)["packages"]
    libraries = {
        library["name"]: package
        for package in packages
        for library in package["targets"]
        if "lib" in library["kind"] and package["publish"] != []
    }
    command = ["cargo", "doc", "--quiet", "--no-deps", "--lib", "--all-features", "--target-dir", str(target)]
    command += [f"--package={package['name']}" for package in libraries.values()]
    # Rustdoc's JSON is unstable, and this unlocks it on a stable toolchain.
    unlocked = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "-Z unstable-options --output-format json"}
    subprocess.run(command, cwd=root, env=os.environ | unlocked, check=True)

    found = set()
    for name, package in libraries.items():
        found |= {f"{name} has the feature {feature}" for feature in package["features"]}
        found |= {f"{name} has by default {feature}" for feature in package["features"].get("default", [])}
        found |= set(Crate(json.loads((target / "doc" / f"{name}.json").read_bytes())).facts())
    return found


def variant(value: Json) -> tuple[str, Json]:
    """Splits a Rust enum as serde writes it."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def angled(items: list[str]) -> str:
    return f"<{', '.join(items)}>" if items else ""


class Crate:
    def __init__(self, doc: Json) -> None:
        self.index = {int(key): item for key, item in doc["index"].items()}
        self.paths = {int(key): summary["path"] for key, summary in doc["paths"].items()}
        self.name = self.index[doc["root"]]["name"]
        self.exports = sorted(self.members(doc["root"], self.name))
        # An item goes by the name that it is exported under, whatever its definition calls it.
        self.public_names = {key: path.rpartition("::")[2] for path, key in self.exports if key in self.index}

    def members(self, module: int, prefix: str) -> Iterator[tuple[str, int]]:
        """Each public path under a module, with the item that it leads to."""
        for key in self.index[module]["inner"]["module"]["items"]:
            name, use = self.index[key]["name"], self.index[key]["inner"].get("use")
            if use and use["is_glob"]:
                yield from self.members(use["id"], prefix)
                continue
            if use:
                name, key = use["name"], use["id"]
            yield f"{prefix}::{name}", key
            if key in self.index and "module" in self.index[key]["inner"]:
                yield from self.members(key, f"{prefix}::{name}")

    def name_of(self, key: int) -> str:
        """The item's crate and its name, without the modules between them."""
        path = self.paths[key]
        name: str = self.public_names.get(key, path[-1])
        crate = path[0].replace("serde_core", "serde")
        return name if crate in ("std", "core", "alloc", self.name) or len(path) == 1 else f"{crate}::{name}"

    def facts(self) -> Iterator[str]:
        for path, key in self.exports:
            if key in self.index:
                yield from self.item(path, self.index[key], Scope(self))
            else:
                yield f"{path} = {self.name_of(key)}"

    def item(self, path: str, item: Json, outer: "Scope") -> Iterator[str]:
        kind, inner = variant(item["inner"])
        scope = outer.within(inner.get("generics")) if isinstance(inner, dict) else outer
        is_open = "non_exhaustive" in item["attrs"]
        match kind:
            case "module" | "macro":
                yield f"{path}: {kind}"
            case "function":
                yield f"{path}: {scope.function(inner)}{outer.context()}"
                if inner["header"]["is_const"]:
                    yield f"{path}: const"
            case "constant" | "static" | "assoc_const":
                yield f"{path}: constant {scope.type(inner['type'])}"
            case "type_alias" | "assoc_type":
                value = f" = {scope.type(inner['type'])}" if inner["type"] else ""
                yield f"{path}: type{scope.declaration()}{value}"
            case "struct":
                yield f"{path}: struct{scope.declaration()}"
                yield from self.fields(path, inner["kind"], is_open, scope)
            case "enum":
                yield f"{path}: enum{scope.declaration()}"
                variants = [self.index[key] for key in inner["variants"]]
                if not is_open:
                    yield f"{path}: has only {', '.join(each['name'] for each in variants)}"
                for number, each in enumerate(variants):
                    name, details = f"{path}::{each['name']}", each["inner"]["variant"]
                    yield f"{name}: variant {(details['discriminant'] or {}).get('value', number)}"
                    if details["kind"] != "plain":
                        yield from self.fields(name, details["kind"], "non_exhaustive" in each["attrs"], scope)
            case "trait":
                items = [self.index[key] for key in inner["items"]]
                required = [each["name"] for each in items if not each["inner"].get("function", {}).get("has_body")]
                needs = scope.bounds(inner["bounds"]) + sorted(required)
                yield f"{path}: trait{scope.declaration()} that needs {', '.join(needs)}"
                for each in items:
                    yield from self.item(f"{path}::{each['name']}", each, scope)
            case _:
                raise NotImplementedError(f"{path} is a {kind}")
        if kind in ("struct", "enum"):
            for key in inner["impls"]:
                yield from self.implementation(path, self.index[key]["inner"]["impl"])

    def fields(self, path: str, layout: Json, is_open: bool, scope: "Scope") -> Iterator[str]:
        kind, inner = variant(layout)
        keys = inner["fields"] if isinstance(inner, dict) else inner or []
        fields = [self.index[key] for key in keys if key is not None]
        for field in fields:
            yield f"{path}.{field['name']}: {scope.type(field['inner']['struct_field'])}"
        has_private = len(fields) < len(keys) or isinstance(inner, dict) and inner["has_stripped_fields"]
        if not is_open and not has_private:
            yield f"{path}: has only the {kind} fields ({', '.join(sorted(field['name'] for field in fields))})"

    def implementation(self, path: str, block: Json) -> Iterator[str]:
        if block["blanket_impl"] or block["is_negative"]:
            return
        scope = Scope(self).within(block["generics"])
        scope.names["Self"] = scope.type(block["for"])
        items = [self.index[key] for key in block["items"]]
        if not block["trait"]:
            for item in items:
                yield from self.item(f"{path}::{item['name']}", item, scope)
        elif (trait := scope.path(block["trait"])) not in UNSTABLE_TRAITS:
            types = [(item["name"], item["inner"]["assoc_type"]) for item in items if "assoc_type" in item["inner"]]
            # Users cannot name serde's helper types for sequences and maps.
            types = [(name, inner) for name, inner in types if not name.startswith("Serialize")]
            values = "".join(sorted(f"; {name} = {scope.type(inner['type'])}" for name, inner in types))
            yield f"{path}: impl {trait} for {scope.names['Self']}{scope.where()}{values}"


class Scope:
    """Prints types, with type parameters numbered in order, and aliases and `Self` written out."""

    def __init__(self, crate: Crate, names: dict[str, str] | None = None, generics: Json = None) -> None:
        self.crate = crate
        self.names = names or {}
        self.generics = generics or {"params": [], "where_predicates": []}

    def within(self, generics: Json) -> "Scope":
        scope = Scope(self.crate, dict(self.names), generics)
        for name, _ in scope.parameters():
            scope.names[name] = f"T{len(scope.names.keys() - {'Self'})}"
        return scope

    def parameters(self) -> Iterator[tuple[str, Json]]:
        for parameter in self.generics["params"]:
            kind, inner = variant(parameter["kind"])
            if kind != "lifetime" and not inner.get("is_synthetic"):
                yield parameter["name"], inner

    def declaration(self) -> str:
        """A type's parameters. Lifetimes are counted here, since users must write them."""
        lifetimes = ["'_" for parameter in self.generics["params"] if "lifetime" in parameter["kind"]]
        defaults = {name: f" = {self.type(inner['default'])}" for name, inner in self.parameters() if inner["default"]}
        types = [self.names[name] + defaults.get(name, "") for name, _ in self.parameters()]
        return angled(lifetimes + types) + self.where()

    def where(self) -> str:
        bounded = [(self.names[name], inner.get("bounds", [])) for name, inner in self.parameters()]
        predicates = (each.get("bound_predicate") for each in self.generics["where_predicates"])
        bounded += [(self.type(each["type"]), each["bounds"]) for each in predicates if each]
        clauses = sorted({f"{name}: {bound}" for name, bounds in bounded for bound in self.bounds(bounds)})
        return f" where {', '.join(clauses)}" if clauses else ""

    def context(self) -> str:
        """The `impl` block of a method, if it has type arguments."""
        owner = self.names.get("Self", "")
        return f" in {owner}{self.where()}" if "<" in owner else ""

    def function(self, function: Json) -> str:
        marks = "".join(f"{mark} " for mark in ("unsafe", "async") if function["header"][f"is_{mark}"])
        inputs = [("self: " if name == "self" else "") + self.type(kind) for name, kind in function["sig"]["inputs"]]
        output = f" -> {self.type(function['sig']['output'])}" if function["sig"]["output"] else ""
        parameters = angled([self.names[name] for name, _ in self.parameters()])
        return f"{marks}fn{parameters}({', '.join(inputs)}){output}{self.where()}"

    def bounds(self, bounds: Json) -> list[str]:
        printed = []
        for kind, inner in map(variant, bounds):
            if kind == "trait_bound":
                printed.append(("?" if inner["modifier"] == "maybe" else "") + self.path(inner["trait"]))
            elif inner == "'static":
                printed.append(inner)
        return sorted(printed)

    def path(self, path: Json) -> str:
        kind, inner = variant(path["args"] or {"angle_bracketed": {"args": [], "constraints": []}})
        name = self.crate.name_of(path["id"])
        if kind == "parenthesized":
            output = f" -> {self.type(inner['output'])}" if inner["output"] else ""
            return f"{name}({', '.join(map(self.type, inner['inputs']))}){output}"
        arguments = [self.type(each["type"]) for each in inner["args"] if "type" in each]
        if alias := self.crate.index.get(path["id"], {"inner": {}})["inner"].get("type_alias"):
            scope = Scope(self.crate, {}, alias["generics"])
            for number, (parameter, details) in enumerate(scope.parameters()):
                is_given = number < len(arguments)
                scope.names[parameter] = arguments[number] if is_given else scope.type(details["default"])
            return scope.type(alias["type"])
        arguments += [each["const"]["expr"] for each in inner["args"] if "const" in each]
        for constraint in inner["constraints"]:
            kind, value = variant(constraint["binding"])
            bound = f" = {self.type(value['type'])}" if kind == "equality" else f": {' + '.join(self.bounds(value))}"
            arguments.append(constraint["name"] + bound)
        return name + angled(arguments)

    def type(self, value: Json) -> str:
        kind, inner = variant(value)
        match kind:
            case "primitive":
                return str(inner)
            case "generic":
                return self.names.get(inner, str(inner))
            case "resolved_path":
                return self.path(inner)
            case "borrowed_ref":
                lifetime = "'static " if inner["lifetime"] == "'static" else ""
                return f"&{lifetime}{'mut ' if inner['is_mutable'] else ''}{self.type(inner['type'])}"
            case "tuple":
                return f"({', '.join(map(self.type, inner))})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {inner['len']}]"
            case "impl_trait":
                return f"impl {' + '.join(self.bounds(inner))}"
            case "dyn_trait":
                return f"dyn {' + '.join(sorted(self.path(each['trait']) for each in inner['traits']))}"
            case "function_pointer":
                return Scope(self.crate, self.names).function(inner)
            case "qualified_path":
                return f"{self.type(inner['self_type'])}::{inner['name']}"
        raise NotImplementedError(f"a type of the kind {kind}")
