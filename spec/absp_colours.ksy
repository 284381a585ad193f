# Generated from the record declarations. Do not edit.
meta:
  id: absp_colours
  title: The data of the extension absp.colours, version 1
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-extensions.md has the rules.
seq:
  - id: header
    type: header
instances:
  colours:
    pos: 'header.directory[0].length == 0 ? 0 : header.directory[0].offset'
    type: colour
    repeat: expr
    repeat-expr: header.directory[0].length / 8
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
        doc: "Marks the data as this extension's. Range: the bytes `ACOL`."
      - id: version
        type: s4
        doc: "The version of the extension. Range: 1."
      - id: directory
        type: dir_entry
        repeat: expr
        repeat-expr: 1
        doc: "Where each lump is, in the order of their numbers. Range: no lump overlaps another, or the header."
  colour:
    doc: "The colour of the vertex that has the same number. It multiplies the material's colour and alpha."
    seq:
      - id: rgba
        type: u2
        repeat: expr
        repeat-expr: 4
        doc: "Red, green, blue and alpha, all linear. 65535 stands for 1. Range: anything."
