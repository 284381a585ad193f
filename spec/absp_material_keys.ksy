# Generated from the record declarations. Do not edit.
meta:
  id: absp_material_keys
  title: The data of the extension absp.material_keys, version 1
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-extensions.md has the rules.
seq:
  - id: header
    type: header
instances:
  keys:
    pos: 'header.directory[0].length == 0 ? 0 : header.directory[0].offset'
    type: keys
    repeat: expr
    repeat-expr: header.directory[0].length / 8
  pairs:
    pos: 'header.directory[1].length == 0 ? 0 : header.directory[1].offset'
    type: pair
    repeat: expr
    repeat-expr: header.directory[1].length / 16
  bytes:
    pos: 'header.directory[2].length == 0 ? 0 : header.directory[2].offset'
    type: u1
    repeat: expr
    repeat-expr: header.directory[2].length / 1
types:
  dir_entry:
    doc: "The place of one lump in the file."
    seq:
      - id: offset
        type: s4
        doc: "Bytes from the start of the file to the lump. Range: the size of the header, or more; anything when the lump is empty."
      - id: length
        type: s4
        doc: "Bytes in the whole lump. Range: a multiple of the record size, and of 4, that ends the lump inside the file."
  header:
    doc: "The start of the extension's data. Offsets in its directory count from here."
    seq:
      - id: magic
        size: 4
        doc: "Marks the data as this extension's. Range: the bytes `AKEY`."
      - id: version
        type: s4
        doc: "The version of the extension. Range: 1."
      - id: directory
        type: dir_entry
        repeat: expr
        repeat-expr: 3
        doc: "Where each lump is, in the order of their numbers. Range: no lump overlaps another, or the header."
  span:
    doc: "A run of records in another lump."
    seq:
      - id: start
        type: u4
        doc: "The number of the first record. Range: not before the end of the previous span into the same lump."
      - id: count
        type: u4
        doc: "How many records there are. Range: `start + count` is at most the number of records in the lump."
  keys:
    doc: "The keys of the material that has the same number."
    seq:
      - id: pairs
        type: span
        doc: "Its keys and values, in the order of the source. A key may come more than once. Range: a span of the extension's pairs."
  blob:
    doc: "A string, or other data of any length, in the lump of bytes."
    seq:
      - id: start
        type: u4
        doc: "Bytes from the start of that lump. Range: a multiple of 4, and not before the end of the previous blob."
      - id: length
        type: u4
        doc: "How many bytes it has. No NUL ends it, and it may hold any. Range: `start + length` is at most the length of the lump."
  pair:
    doc: "A key of an entity, and its value."
    seq:
      - id: key
        type: blob
        doc: "The key. Range: any bytes, in no stated encoding."
      - id: value
        type: blob
        doc: "The value. Range: any bytes, in no stated encoding."
