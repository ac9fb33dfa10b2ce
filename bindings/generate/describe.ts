// Makes the description. Whatever it has no place for is an error, and is never left out.
import { basename } from "node:path";
import { declarations, HeaderError, macros, type Node, type Place, placeOf } from "./clang.js";
import { measure } from "./measure.js";
import { type Api, type Declared, type Field, type Named, scalars, type Type } from "./model.js";
import { commentAt, parameterNames } from "./source.js";

/** What a name stands for. A function is no value, so only a pointer to one is a `Type`. */
type Meaning = Type | { kind: "function"; name: string };

interface Reading {
  api: Api;
  meanings: Map<string, Meaning>;
}

function refuse(at: Place, what: string): never {
  throw new HeaderError(`${at.file}:${at.line}: the bindings cannot express ${what}`);
}

const at = (node: Node) => placeOf(node.loc);
const spelling = (node: Node) => node.type?.qualType ?? "";
const linesOf = ({ range }: Node) => [placeOf(range.begin), placeOf(range.end)] as const;
const unmeasured = { native: 0, wasm32: 0 };

function named(node: Node): Named {
  if (!node.name) refuse(at(node), "a struct, a field or a parameter with no name");
  return { name: node.name, comment: commentAt(...linesOf(node)) };
}

function declared(node: Node): Declared {
  return { ...named(node), header: basename(at(node).file) };
}

/** The children of `node`, which must all be of these kinds. */
function children(node: Node, ...kinds: string[]): Node[] {
  const inner = (node.inner ?? []).filter((child) => child.kind !== "FullComment");
  const other = inner.find((child) => !kinds.includes(child.kind));
  if (other) refuse(at(node), `the ${other.kind} in ${node.name ?? "this"}`);
  return inner;
}

/** Reads a type as clang spells it, such as "const char *const *" or "float[8]". */
function parseType({ meanings }: Reading, text: string, place: Place): Type {
  const [, isBaseConst, base = "", stars = "", length] =
    /^(const )?(?:struct |enum )?(\w+) ?((?:\*(?:const ?)?)*)(?:\[([1-9]\d*)\])?$/.exec(text) ?? [];
  let meaning: Meaning =
    meanings.get(base === "_Bool" ? "bool" : base) ?? refuse(place, `the type "${text}"`);
  let isConst = Boolean(isBaseConst);
  for (const qualifier of stars.split("*").slice(1)) {
    meaning =
      meaning.kind === "function"
        ? { kind: "callback", name: meaning.name }
        : { kind: "pointer", to: meaning, isConst };
    isConst = qualifier !== "";
  }
  if (meaning.kind === "function" || meaning.kind === "opaque")
    refuse(place, `"${text}" except through a pointer`);
  return length ? { kind: "array", of: meaning, length: Number(length) } : meaning;
}

/** Reads a function, a typedef of one, or a field that points to one. */
function parseSignature(reading: Reading, node: Node, names: string[]) {
  const [, result = "", list = ""] =
    /^([^()]+?) ?(?:\(\*\))?\(([^()]*)\)$/.exec(spelling(node)) ??
    refuse(at(node), `the type "${spelling(node)}"`);
  const parameters = (list === "void" ? [] : list.split(", ")).map((text, i) => ({
    type: parseType(reading, text, at(node)),
    name: names[i] || refuse(at(node), "a parameter with no name"),
  }));
  return { ...declared(node), result: parseType(reading, result, at(node)), parameters };
}

function readCallback(reading: Reading, node: Node, name: string): void {
  const signature = parseSignature(reading, node, parameterNames(...linesOf(node)));
  if (reading.api.callbacks.some((other) => other.name === name))
    refuse(at(node), `two callbacks named ${name}`);
  reading.api.callbacks.push({ ...signature, name });
}

function readField(reading: Reading, struct: string, node: Node): Field {
  if (node.isBitfield) refuse(at(node), "a bit-field");
  children(node);
  const field = { ...named(node), offset: unmeasured, size: unmeasured };
  if (!spelling(node).includes("("))
    return { ...field, type: parseType(reading, spelling(node), at(node)) };
  const name = `${struct}_${field.name}_fn`;
  readCallback(reading, node, name);
  return { ...field, type: { kind: "callback", name } };
}

function readStruct(reading: Reading, node: Node): void {
  if (node.tagUsed !== "struct") refuse(at(node), `a ${node.tagUsed}`);
  const { api, meanings } = reading;
  const head = declared(node);
  if (node.completeDefinition) {
    // A struct that is first named inside another is a child of that one.
    const members = children(node, "FieldDecl", "RecordDecl");
    const nested = members.find((member) => member.completeDefinition);
    if (nested) refuse(at(nested), `a ${nested.tagUsed} that is defined inside a struct`);
    const fields = members
      .filter((member) => member.kind === "FieldDecl")
      .map((member) => readField(reading, head.name, member));
    api.structs.push({ ...head, fields, size: unmeasured, alignment: unmeasured });
  } else if (meanings.get(head.name)?.kind === "opaque") {
    const known = api.opaques.find((opaque) => opaque.name === head.name);
    if (!known) api.opaques.push(head);
    else if (known.comment.length === 0) Object.assign(known, head);
  }
}

function readEnum({ api, meanings }: Reading, node: Node): void {
  const members = children(node, "EnumConstantDecl");
  const wide = members.find((member) => spelling(member) !== "int");
  if (wide) refuse(at(wide), `${wide.name}, which is no int`);
  if (node.name) {
    meanings.set(node.name, { kind: "enum", name: node.name });
    const values = members.map((member) => ({ ...named(member), value: 0 }));
    api.enums.push({ ...declared(node), values });
  } else {
    for (const member of members)
      api.constants.push({ ...declared(member), type: "int32_t", value: 0 });
  }
}

function readTypedef(reading: Reading, node: Node): void {
  const { name } = named(node);
  const text = spelling(node);
  if (text === `struct ${name}` || text === `enum ${name}`) {
    if (!reading.meanings.has(name)) refuse(at(node), `${name}, which has no tag of that name`);
  } else if (/^[^()]+\([^()]*\)$/.test(text)) {
    readCallback(reading, node, name);
    reading.meanings.set(name, { kind: "function", name });
  } else {
    const type = parseType(reading, text, at(node));
    if (type.kind !== "scalar") refuse(at(node), `${name}, another name for "${text}"`);
    reading.meanings.set(name, type);
  }
}

function readFunction(reading: Reading, node: Node): void {
  const inner = children(node, "ParmVarDecl", "VisibilityAttr");
  if (!inner.some((child) => child.kind === "VisibilityAttr"))
    refuse(at(node), `${node.name}, which is not marked MYR_API`);
  const names = inner.map((child) => child.name ?? "");
  reading.api.functions.push(parseSignature(reading, node, names));
}

const readers: Record<string, (reading: Reading, node: Node) => void> = {
  RecordDecl: readStruct,
  EnumDecl: readEnum,
  TypedefDecl: readTypedef,
  FunctionDecl: readFunction,
};

function readMacros(api: Api, include: string): void {
  for (const macro of macros(include)) {
    const { name, rest, file } = macro;
    if (name === "MYR_API" || /^MYRIAD_\w+_H$/.test(name)) continue;
    if (!/^ [^"]+$/.test(rest)) refuse(macro, `the macro ${name}, which is no number`);
    const comment = commentAt(macro, macro);
    api.constants.push({ name, comment, header: basename(file), type: "int32_t", value: 0 });
  }
}

/** A struct may be pointed to before it is defined, so all are known before any is read. */
function firstMeanings(nodes: Node[]): Map<string, Meaning> {
  const meanings = new Map<string, Meaning>([["void", { kind: "void" }]]);
  for (const name of scalars) meanings.set(name, { kind: "scalar", name });
  for (const { kind, name, completeDefinition } of nodes) {
    if (kind === "RecordDecl" && name && (completeDefinition || !meanings.has(name)))
      meanings.set(name, { kind: completeDefinition ? "struct" : "opaque", name });
  }
  return meanings;
}

/** Takes the folder that holds myriad/, and describes every header in that. */
export function describe(include: string): Api {
  const api: Api = {
    version: "",
    constants: [],
    enums: [],
    opaques: [],
    structs: [],
    callbacks: [],
    functions: [],
  };
  const nodes = declarations(include);
  const reading = { api, meanings: firstMeanings(nodes) };
  readMacros(api, include);
  for (const node of nodes) {
    const read = readers[node.kind] ?? refuse(at(node), `a ${node.kind}`);
    read(reading, node);
  }
  measure(api, include);
  api.version = ["MAJOR", "MINOR", "PATCH"]
    .map((part) => api.constants.find(({ name }) => name === `MYR_VERSION_${part}`)?.value)
    .join(".");
  return api;
}
