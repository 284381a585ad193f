# Generated from the record declarations. Do not edit.
meta:
  id: absp
  title: ABSP version 1, a stored solid-leaf BSP tree
  file-extension: absp
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-v1.md has the rules.
seq:
  - id: header
    type: header
instances:
  nodes:
    pos: 'header.directory[0].length == 0 ? 0 : header.directory[0].offset'
    type: node
    repeat: expr
    repeat-expr: header.directory[0].length / 12
  leaves:
    pos: 'header.directory[1].length == 0 ? 0 : header.directory[1].offset'
    type: leaf
    repeat: expr
    repeat-expr: header.directory[1].length / 4
  polygons:
    pos: 'header.directory[2].length == 0 ? 0 : header.directory[2].offset'
    type: polygon
    repeat: expr
    repeat-expr: header.directory[2].length / 380
  materials:
    pos: 'header.directory[3].length == 0 ? 0 : header.directory[3].offset'
    type: material
    repeat: expr
    repeat-expr: header.directory[3].length / 112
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
    doc: "The start of every file."
    seq:
      - id: magic
        -orig-id: id
        size: 4
        doc: "Marks the file as ABSP. Range: the bytes `ABSP`, or `PSBA`."
      - id: version
        -orig-id: ver
        type: s4
        doc: "The version of the format. Range: 1."
      - id: directory
        -orig-id: dir
        type: dir_entry
        repeat: expr
        repeat-expr: 4
        doc: "Where the lumps are: nodes, leaves, polygons and materials, in that order. Range: no lump overlaps another, or the header."
  node:
    doc: "A plane that divides space in two. Node 0 is the root of the tree."
    seq:
      - id: splitter
        type: s4
        doc: "The polygon whose plane divides space here. Range: the index of a polygon that has a plane."
      - id: children
        type: s4
        repeat: expr
        repeat-expr: 2
        doc: "What lies in front of the plane, then what lies behind it. Range: `c >= 0` is node `c`, and `c < 0` is leaf `-(c + 1)`; that record exists."
  leaf:
    doc: "A convex region that is all solid or all empty."
    seq:
      - id: solid
        type: b1
        doc: "Whether the region is solid. Range: 0 is empty, 1 is solid."
      - id: reserved
        type: b31
        doc: "Kept on reading, and never interpreted. Range: 0 in new records; anything on reading."
  vertex:
    doc: "A corner of a polygon."
    seq:
      - id: position
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "Where the corner is, in the axes and units of the source. Range: finite."
      - id: normal
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "The normal for shading. It may be smoothed, and has no part in the polygon's plane. Range: finite."
      - id: uv
        type: f4
        repeat: expr
        repeat-expr: 2
        doc: "Texture coordinates `u` and `v` in repeats of the image, with `v` running down. Range: finite."
  polygon:
    doc: "A flat, convex face. It gives a node its plane, and may be drawn."
    seq:
      - id: vertices
        -orig-id: m_verts
        type: vertex
        repeat: expr
        repeat-expr: 10
        doc: "The corners, in order round the polygon. Range: the first `vertex_count` are used; the rest are 0 in new records, anything on reading."
      - id: indices
        -orig-id: m_idxxs
        type: s2
        repeat: expr
        repeat-expr: 24
        doc: "The triangles to draw, as three indices into `vertices` each. Range: the first `index_count` are 0 to `vertex_count - 1`; the rest are 0 in new records, anything on reading."
      - id: vertex_count
        -orig-id: numVerts
        type: s4
        doc: "How many vertices are used. Range: 3 to 10."
      - id: index_count
        -orig-id: numIdxs
        type: s4
        doc: "How many indices are used. With none, the polygon splits but is not drawn. Range: 0 to 24, a multiple of 3."
      - id: material
        -orig-id: materialId
        type: s4
        doc: "What the polygon is drawn with. Range: the index of a material, or -1 for none."
  material:
    doc: "How a polygon looks."
    seq:
      - id: diffuse
        -orig-id: dif
        type: s4
        repeat: expr
        repeat-expr: 4
        doc: "The diffuse colour: red, green, blue and alpha. Range: 0 to 255; other values are read, with a warning."
      - id: ambient
        -orig-id: amb
        type: s4
        repeat: expr
        repeat-expr: 4
        doc: "The ambient colour: red, green, blue and alpha. Range: 0 to 255; other values are read, with a warning."
      - id: specular
        -orig-id: spe
        type: s4
        repeat: expr
        repeat-expr: 4
        doc: "The specular colour: red, green, blue and alpha. Range: 0 to 255; other values are read, with a warning."
      - id: texture_name
        -orig-id: textureName
        size: 64
        doc: "The name of the texture: the bytes before the first NUL, or all 64, in no stated encoding. Range: at most 63 bytes and then zeros in new records; anything on reading."
