# Generated from the record declarations. Do not edit.
meta:
  id: absp2
  title: ABSP version 2, a stored solid-leaf BSP tree
  file-extension: absp
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-v2.md has the rules.
seq:
  - id: header
    type: header
instances:
  nodes:
    pos: 'header.directory[0].length == 0 ? 0 : header.directory[0].offset'
    type: node
    repeat: expr
    repeat-expr: header.directory[0].length / 20
  leaves:
    pos: 'header.directory[1].length == 0 ? 0 : header.directory[1].offset'
    type: leaf
    repeat: expr
    repeat-expr: header.directory[1].length / 8
  polygons:
    pos: 'header.directory[2].length == 0 ? 0 : header.directory[2].offset'
    type: polygon
    repeat: expr
    repeat-expr: header.directory[2].length / 16
  materials:
    pos: 'header.directory[3].length == 0 ? 0 : header.directory[3].offset'
    type: material
    repeat: expr
    repeat-expr: header.directory[3].length / 32
  planes:
    pos: 'header.directory[4].length == 0 ? 0 : header.directory[4].offset'
    type: plane
    repeat: expr
    repeat-expr: header.directory[4].length / 32
  vertices:
    pos: 'header.directory[5].length == 0 ? 0 : header.directory[5].offset'
    type: vertex
    repeat: expr
    repeat-expr: header.directory[5].length / 32
  triangles:
    pos: 'header.directory[6].length == 0 ? 0 : header.directory[6].offset'
    type: triangle
    repeat: expr
    repeat-expr: header.directory[6].length / 12
  bvh:
    pos: 'header.directory[7].length == 0 ? 0 : header.directory[7].offset'
    type: bvh_node
    repeat: expr
    repeat-expr: header.directory[7].length / 112
  models:
    pos: 'header.directory[8].length == 0 ? 0 : header.directory[8].offset'
    type: model
    repeat: expr
    repeat-expr: header.directory[8].length / 56
  entities:
    pos: 'header.directory[9].length == 0 ? 0 : header.directory[9].offset'
    type: entity
    repeat: expr
    repeat-expr: header.directory[9].length / 12
  pairs:
    pos: 'header.directory[10].length == 0 ? 0 : header.directory[10].offset'
    type: pair
    repeat: expr
    repeat-expr: header.directory[10].length / 16
  clusters:
    pos: 'header.directory[11].length == 0 ? 0 : header.directory[11].offset'
    type: cluster
    repeat: expr
    repeat-expr: header.directory[11].length / 40
  cluster_polygons:
    pos: 'header.directory[12].length == 0 ? 0 : header.directory[12].offset'
    type: u4
    repeat: expr
    repeat-expr: header.directory[12].length / 4
  extensions:
    pos: 'header.directory[13].length == 0 ? 0 : header.directory[13].offset'
    type: extension
    repeat: expr
    repeat-expr: header.directory[13].length / 16
  settings:
    pos: 'header.directory[14].length == 0 ? 0 : header.directory[14].offset'
    type: settings
    repeat: expr
    repeat-expr: header.directory[14].length / 8
  bytes:
    pos: 'header.directory[15].length == 0 ? 0 : header.directory[15].offset'
    type: u1
    repeat: expr
    repeat-expr: header.directory[15].length / 1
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
        size: 4
        doc: "Marks the file as ABSP. Range: the bytes `ABSP`, or `PSBA`."
      - id: version
        type: s4
        doc: "The version of the format. Range: 2."
      - id: directory
        type: dir_entry
        repeat: expr
        repeat-expr: 16
        doc: "Where each lump is, in the order of their numbers. Range: no lump overlaps another, or the header."
  content_flags:
    doc: "What a place is made of: any set of kinds. With none, it is open air."
    seq:
      - id: solid
        type: b1
        doc: "It stops everything, and cannot be seen through. Range: 0 or 1."
      - id: window
        type: b1
        doc: "It stops everything, and can be seen through: glass, or a fence. Range: 0 or 1."
      - id: clip
        type: b1
        doc: "It stops players, and lets shots through. Range: 0 or 1."
      - id: sky
        type: b1
        doc: "It stops everything, and stands for the open sky. Range: 0 or 1."
      - id: water
        type: b1
        doc: "Water. Range: 0 or 1."
      - id: slime
        type: b1
        doc: "Slime. Range: 0 or 1."
      - id: lava
        type: b1
        doc: "Lava. Range: 0 or 1."
      - id: ladder
        type: b1
        doc: "It can be climbed. Range: 0 or 1."
      - id: trigger
        type: b1
        doc: "It stops nothing, and tells the game what touches it. Range: 0 or 1."
      - id: reserved
        type: b7
        doc: "Kinds that have no name yet. They are kept, and match a mask like any other. Range: 0 in new records; anything on reading."
      - id: game
        type: b16
        doc: "Sixteen kinds for the game's own use, `game0` in the lowest bit to `game15`. Range: anything."
  node:
    doc: "A plane that divides space in two, in the tree of a model or in that of the clusters."
    seq:
      - id: plane
        type: s4
        doc: "The plane. Most lie along an axis, and need no record. Range: the index of a plane; or -1, -2, -3 for the normal +x, +y, +z, and -4, -5, -6 for -x, -y, -z."
      - id: distance
        type: f4
        doc: "For a plane along an axis, `normal . p` of its points `p`. Range: finite. If `plane` is an index, it is 0 in new records and means nothing."
      - id: children
        type: s4
        repeat: expr
        repeat-expr: 2
        doc: "What lies in front of the plane, then what lies behind it. Range: `c >= 0` is node `c`, which comes after this one; `c < 0` is leaf `-(c + 1)`."
      - id: contents
        type: content_flags
        doc: "Every kind of contents below it, so that a trace can skip what its mask does not match. Range: exactly the union of the contents of its two children."
  leaf:
    doc: "What fills a convex region. Any number of regions may share one record."
    seq:
      - id: contents
        type: content_flags
        doc: "What the region is made of. Range: anything."
      - id: cluster
        type: s4
        doc: "The cluster that the region belongs to. It counts only in the tree of the clusters. Range: the index of a cluster, or -1 for none."
  span:
    doc: "A run of records in another lump."
    seq:
      - id: start
        type: u4
        doc: "The number of the first record. Range: not before the end of the previous span into the same lump."
      - id: count
        type: u4
        doc: "How many records there are. Range: `start + count` is at most the number of records in the lump."
  polygon:
    doc: "A few triangles of a model that belong together: a flat face, or neighbours on a curved mesh. It may be drawn, a sheet, both or neither."
    seq:
      - id: triangles
        type: span
        doc: "Its triangles. Range: a span of the triangles."
      - id: material
        type: s4
        doc: "Whether it is drawn, and with what. Range: the index of a material; -1 if it is drawn with none; -2 if it is not drawn."
      - id: sheet
        type: content_flags
        doc: "With any contents, it is a sheet: it stops a trace from both sides, and has no inside. Range: anything."
  blob:
    doc: "A string, or other data of any length, in the lump of bytes."
    seq:
      - id: start
        type: u4
        doc: "Bytes from the start of that lump. Range: a multiple of 4, and not before the end of the previous blob."
      - id: length
        type: u4
        doc: "How many bytes it has. No NUL ends it, and it may hold any. Range: `start + length` is at most the length of the lump."
  material_flags:
    doc: "The flags of a material. With neither `cut_out` nor `blended`, it is opaque whatever its alpha."
    seq:
      - id: cut_out
        type: b1
        doc: "It is opaque where its alpha is a half or more, and not drawn elsewhere. Range: 0 or 1."
      - id: blended
        type: b1
        doc: "It is blended with what is behind it, by its alpha. This outranks `cut_out`. Range: 0 or 1."
      - id: two_sided
        type: b1
        doc: "It is drawn from behind as well. Range: 0 or 1."
      - id: sky
        type: b1
        doc: "It shows the sky. Range: 0 or 1."
      - id: reserved
        type: b28
        doc: "No meaning yet. A reader keeps them, and may ignore any that they are given. Range: 0 in new records; anything on reading."
  material:
    doc: "How a polygon looks. Each colour is red, green and blue in sRGB, then alpha, which is linear."
    seq:
      - id: name
        type: blob
        doc: "The material's own name. Range: any bytes, in no stated encoding."
      - id: image
        type: blob
        doc: "The name or path of its image, as the source has it. It is empty if there is none. Range: any bytes, in no stated encoding."
      - id: diffuse
        type: u1
        repeat: expr
        repeat-expr: 4
        doc: "The diffuse colour, which multiplies the image. Range: anything."
      - id: ambient
        type: u1
        repeat: expr
        repeat-expr: 4
        doc: "The ambient colour. Range: anything."
      - id: specular
        type: u1
        repeat: expr
        repeat-expr: 4
        doc: "The specular colour. Range: anything."
      - id: flags
        type: material_flags
        doc: "How it is drawn. Range: anything."
  plane:
    doc: "A plane that is not along an axis. A point `p` is in front when `normal . p - distance >= 0`."
    seq:
      - id: normal
        type: f8
        repeat: expr
        repeat-expr: 3
        doc: "Points to the front. It need not be a unit long. Range: the greatest absolute value of the three is 1e-100 to 1e100."
      - id: distance
        type: f8
        doc: "`normal . p` of its points `p`. Range: -1e150 to 1e150."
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
  triangle:
    doc: "Three entries of the index buffer."
    seq:
      - id: corners
        type: u4
        repeat: expr
        repeat-expr: 3
        doc: "Its vertices. Seen from the front, they run anticlockwise in right-handed axes. Range: each is the index of a vertex."
  bvh_node:
    doc: "A node of a bounding volume hierarchy over polygons: up to four children, each with its box."
    seq:
      - id: min_x
        type: f4
        repeat: expr
        repeat-expr: 4
        doc: "The lowest x of each child's box. Range: finite."
      - id: min_y
        type: f4
        repeat: expr
        repeat-expr: 4
        doc: "The lowest y of each child's box. Range: finite."
      - id: min_z
        type: f4
        repeat: expr
        repeat-expr: 4
        doc: "The lowest z of each child's box. Range: finite."
      - id: max_x
        type: f4
        repeat: expr
        repeat-expr: 4
        doc: "The highest x of each child's box. Range: finite."
      - id: max_y
        type: f4
        repeat: expr
        repeat-expr: 4
        doc: "The highest y of each child's box. Range: finite."
      - id: max_z
        type: f4
        repeat: expr
        repeat-expr: 4
        doc: "The highest z of each child's box. Range: finite."
      - id: children
        type: s4
        repeat: expr
        repeat-expr: 4
        doc: "What is in each box. Range: `c > 0` is BVH node `c`, which comes after this one; `c < 0` is polygon `-(c + 1)`; 0 is nothing."
  bounds:
    doc: "A box with its sides along the axes."
    seq:
      - id: min
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "The lowest coordinate on each axis. Range: finite."
      - id: max
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "The highest coordinate on each axis. Range: finite, and not below `min`."
  model:
    doc: "A rigid piece of the level, stored where the editor shows it. Model 0 is the world."
    seq:
      - id: root
        type: s4
        doc: "The root of the tree that gives its contents. Range: `c >= 0` is node `c`; `c < 0` is leaf `-(c + 1)`."
      - id: polygons
        type: span
        doc: "Its polygons. Range: a span of the polygons."
      - id: faces
        type: s4
        doc: "The root of a hierarchy over its drawn polygons that are not sheets. Range: the index of a BVH node, or -1 for none."
      - id: sheets
        type: s4
        doc: "The root of a hierarchy over its sheets. Range: the index of a BVH node, or -1 for none."
      - id: bounds
        type: bounds
        doc: "A box round its polygons, and round the surfaces at which its contents change, unless those have no end. Range: any box. It is all zero if there is nothing to go round."
      - id: origin
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "The point that it turns about, and that the game takes as its position. Range: finite."
  entity:
    doc: "Something for the game to make: a start, a light, a door."
    seq:
      - id: pairs
        type: span
        doc: "Its keys and values, in the order of the source. A key may come more than once. Range: a span of the pairs."
      - id: model
        type: s4
        doc: "Its model. Range: the index of a model that no other entity has, or -1 for none."
  pair:
    doc: "A key of an entity, and its value."
    seq:
      - id: key
        type: blob
        doc: "The key. Range: any bytes, in no stated encoding."
      - id: value
        type: blob
        doc: "The value. Range: any bytes, in no stated encoding."
  cluster:
    doc: "A region of the world, all of whose points share one potentially visible set."
    seq:
      - id: bounds
        type: bounds
        doc: "A box round the region. Range: any box."
      - id: polygons
        type: span
        doc: "The polygons of the world that lie in it, or on its boundary and face into it. Range: a span of the cluster polygons."
      - id: visible
        type: blob
        doc: "The clusters that may be seen from it, as a compressed row of bits. Range: it expands to one bit for each cluster."
  extension:
    doc: "A named lump that this format does not define. A reader skips those that it does not know."
    seq:
      - id: name
        type: blob
        doc: "What it is. Of several with one name, the first counts. Range: any bytes."
      - id: data
        type: blob
        doc: "Its contents. Range: any bytes."
  settings_flags:
    doc: "The flags of a level."
    seq:
      - id: y_up
        type: b1
        doc: "Which axis is up. Range: 0 is +z, 1 is +y."
      - id: sealed
        type: b1
        doc: "Whether the world was found to be sealed, and its outside was made solid. Range: 0 or 1."
      - id: reserved
        type: b30
        doc: "No meaning yet. A reader keeps them, and may ignore any that they are given. Range: 0 in new records; anything on reading."
  settings:
    doc: "What holds for the whole level. A file has exactly one."
    seq:
      - id: flags
        type: settings_flags
        doc: "Which way is up, and whether the level is sealed. Range: anything."
      - id: cluster_root
        type: s4
        doc: "The root of the tree that gives the cluster at a point. Range: `c >= 0` is node `c`; `c < 0` is leaf `-(c + 1)`."
