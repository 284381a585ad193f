# Generated from the record declarations. Do not edit.
meta:
  id: absp_light
  title: The data of the extension absp.light, version 1
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-extensions.md has the rules.
seq:
  - id: header
    type: header
instances:
  light_vertices:
    pos: 'header.directory[0].length == 0 ? 0 : header.directory[0].offset'
    type: light_vertex
    repeat: expr
    repeat-expr: header.directory[0].length / 16
  triangles:
    pos: 'header.directory[1].length == 0 ? 0 : header.directory[1].offset'
    type: triangle
    repeat: expr
    repeat-expr: header.directory[1].length / 12
  charts:
    pos: 'header.directory[2].length == 0 ? 0 : header.directory[2].offset'
    type: chart
    repeat: expr
    repeat-expr: header.directory[2].length / 20
  pages:
    pos: 'header.directory[3].length == 0 ? 0 : header.directory[3].offset'
    type: page
    repeat: expr
    repeat-expr: header.directory[3].length / 12
  layers:
    pos: 'header.directory[4].length == 0 ? 0 : header.directory[4].offset'
    type: layer
    repeat: expr
    repeat-expr: header.directory[4].length / 20
  styles:
    pos: 'header.directory[5].length == 0 ? 0 : header.directory[5].offset'
    type: style
    repeat: expr
    repeat-expr: header.directory[5].length / 12
  grids:
    pos: 'header.directory[6].length == 0 ? 0 : header.directory[6].offset'
    type: grid
    repeat: expr
    repeat-expr: header.directory[6].length / 36
  probes:
    pos: 'header.directory[7].length == 0 ? 0 : header.directory[7].offset'
    type: probe
    repeat: expr
    repeat-expr: header.directory[7].length / 32
  backs:
    pos: 'header.directory[8].length == 0 ? 0 : header.directory[8].offset'
    type: back
    repeat: expr
    repeat-expr: header.directory[8].length / 16
  bytes:
    pos: 'header.directory[9].length == 0 ? 0 : header.directory[9].offset'
    type: u1
    repeat: expr
    repeat-expr: header.directory[9].length / 1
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
        doc: "Marks the data as this extension's. Range: the bytes `ALIT`."
      - id: version
        type: s4
        doc: "The version of the extension. Range: 1."
      - id: directory
        type: dir_entry
        repeat: expr
        repeat-expr: 10
        doc: "Where each lump is, in the order of their numbers. Range: no lump overlaps another, or the header."
  light_vertex:
    doc: "A vertex of the level, with its place in a lightmap."
    seq:
      - id: vertex
        type: u4
        doc: "The vertex whose position, normal, first texture coordinates and colour it has. Range: the index of a vertex of the level."
      - id: chart
        type: s4
        doc: "The chart that it is in, or -1 if it has no lightmap. Range: the index of a chart, or -1."
      - id: uv
        type: f4
        repeat: expr
        repeat-expr: 2
        doc: "Its second texture coordinates: from the left and from the top of its chart's page, as fractions of the page. Range: 0 to 1."
  triangle:
    doc: "Three entries of the index buffer."
    seq:
      - id: corners
        type: u4
        repeat: expr
        repeat-expr: 3
        doc: "Its vertices. Seen from the front, they run anticlockwise in right-handed axes. Range: each is the index of a vertex."
  span:
    doc: "A run of records in another lump."
    seq:
      - id: start
        type: u4
        doc: "The number of the first record. Range: not before the end of the previous span into the same lump."
      - id: count
        type: u4
        doc: "How many records there are. Range: `start + count` is at most the number of records in the lump."
  chart:
    doc: "A rectangle of a page, which lights one piece of surface."
    seq:
      - id: page
        type: u4
        doc: "The page that it is on. Range: the index of a page."
      - id: corner
        type: u2
        repeat: expr
        repeat-expr: 2
        doc: "The column and the row of its first texel. Range: see `size`."
      - id: size
        type: u2
        repeat: expr
        repeat-expr: 2
        doc: "Its width and its height, in texels. Range: each is at least 1, and the rectangle lies inside the page."
      - id: layers
        type: span
        doc: "What each light style adds to it. Range: a span of the layers."
  blob:
    doc: "A string, or other data of any length, in the lump of bytes."
    seq:
      - id: start
        type: u4
        doc: "Bytes from the start of that lump. Range: a multiple of 4, and not before the end of the previous blob."
      - id: length
        type: u4
        doc: "How many bytes it has. No NUL ends it, and it may hold any. Range: `start + length` is at most the length of the lump."
  page:
    doc: "An image of the light of style 0, which is steady."
    seq:
      - id: size
        type: u2
        repeat: expr
        repeat-expr: 2
        doc: "Its width and its height, in texels. Range: each is 1 to 16384."
      - id: texels
        type: blob
        doc: "An RGB9E5 for each texel, row by row from the top, with no gap between rows. Range: 4 bytes for each texel."
  layer:
    doc: "The light that one style adds to a rectangle of a chart, at the value 1."
    seq:
      - id: style
        type: u4
        doc: "The style's number. Range: 1 to 255."
      - id: corner
        type: u2
        repeat: expr
        repeat-expr: 2
        doc: "The column and the row of its first texel, in the page. Range: see `size`."
      - id: size
        type: u2
        repeat: expr
        repeat-expr: 2
        doc: "Its width and its height, in texels. Range: each is at least 1, and the rectangle lies inside that of the chart whose span holds the layer."
      - id: texels
        type: blob
        doc: "Its texels, laid out as those of a page. Range: 4 bytes for each texel."
  style:
    doc: "How a light style changes, until the game says otherwise."
    seq:
      - id: number
        type: u4
        doc: "The style's number. Range: 1 to 255, and more than that of the style before."
      - id: pattern
        type: blob
        doc: "Its value in each tenth of a second, over and over, as in Quake: `a` is 0, `m` is 1, and each letter is 1/12 more than the last. Range: one or more of the letters `a` to `z`."
  grid:
    doc: "Points in rows along the three axes, at which there may be probes."
    seq:
      - id: origin
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "The point with the lowest coordinates. Range: finite."
      - id: spacing
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "The distance between neighbours along each axis. Range: each is finite, and above 0."
      - id: counts
        type: u4
        repeat: expr
        repeat-expr: 3
        doc: "How many points there are along each axis. Range: each is at least 1, and their product is less than 2^32."
  probe:
    doc: "The light of one style at one point of the grid, as an ambient cube."
    seq:
      - id: point
        type: u4
        doc: "The number of its point: `x + counts[0] * (y + counts[1] * z)`. Range: less than the number of points, and not less than that of the probe before."
      - id: style
        type: u4
        doc: "The style's number. 0 is the steady light, and any other adds to that. Range: 0 in the first probe of a point. In a later one, more than that of the probe before, and at most 255."
      - id: light
        type: u4
        repeat: expr
        repeat-expr: 6
        doc: "An RGB9E5 for a surface that faces each of +x, +y, +z, -x, -y and -z. Range: anything."
  back:
    doc: "The light vertices for the back of a two-sided triangle, where that has light of its own."
    seq:
      - id: triangle
        type: u4
        doc: "The triangle. Range: the index of a triangle, and more than that of the back before."
      - id: corners
        type: u4
        repeat: expr
        repeat-expr: 3
        doc: "Its corners, in the order of the front's. Range: each is the index of a light vertex."
