// Compiles a .ksy, reads each file with it, and prints every field as a line of JSON.
const fs = require("fs");
const yaml = require("js-yaml");
const compiler = require("kaitai-struct-compiler");
const { KaitaiStream } = require("kaitai-struct");

const [ksy, ...files] = process.argv.slice(2);
const description = yaml.load(fs.readFileSync(ksy, "utf8"));

const camelCase = (id) => id.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const bits = (float) => (Number.isNaN(float) ? -1 : new Uint32Array(Float32Array.of(float).buffer)[0]);

function plain(value, type) {
  if (Array.isArray(value) || value instanceof Uint8Array) return Array.from(value, (each) => plain(each, type));
  if (description.types[type]) return fields(value, description.types[type].seq);
  // A number of JavaScript cannot hold 64 bits.
  if (type === "f8") return String(new BigUint64Array(Float64Array.of(value).buffer)[0]);
  return type === "f4" ? bits(value) : value;
}

function fields(record, list) {
  return Object.fromEntries(list.map(({ id, type }) => [id, plain(record[camelCase(id)], type)]));
}

compiler.compile("javascript", description, null, false).then((sources) => {
  const generated = { exports: {} };
  const name = camelCase(description.meta.id).replace(/^./, (letter) => letter.toUpperCase());
  new Function("module", "exports", "require", sources[`${name}.js`])(generated, generated.exports, require);
  const lumps = Object.entries(description.instances).map(([id, { type }]) => ({ id, type }));
  for (const file of files) {
    const map = new generated.exports[name](new KaitaiStream(Uint8Array.from(fs.readFileSync(file)).buffer));
    console.log(JSON.stringify(fields(map, [...description.seq, ...lumps])));
  }
});
