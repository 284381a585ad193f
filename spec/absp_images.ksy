# Generated from the record declarations. Do not edit.
meta:
  id: absp_images
  title: The data of the extension absp.images, version 1
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-extensions.md has the rules.
seq:
  - id: header
    type: header
instances:
  images:
    pos: 'header.directory[0].length == 0 ? 0 : header.directory[0].offset'
    type: image
    repeat: expr
    repeat-expr: header.directory[0].length / 28
  looks:
    pos: 'header.directory[1].length == 0 ? 0 : header.directory[1].offset'
    type: look
    repeat: expr
    repeat-expr: header.directory[1].length / 64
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
        doc: "Marks the data as this extension's. Range: the bytes `AIMG`."
      - id: version
        type: s4
        doc: "The version of the extension. Range: 1."
      - id: directory
        type: dir_entry
        repeat: expr
        repeat-expr: 3
        doc: "Where each lump is, in the order of their numbers. Range: no lump overlaps another, or the header."
  blob:
    doc: "A string, or other data of any length, in the lump of bytes."
    seq:
      - id: start
        type: u4
        doc: "Bytes from the start of that lump. Range: a multiple of 4, and not before the end of the previous blob."
      - id: length
        type: u4
        doc: "How many bytes it has. No NUL ends it, and it may hold any. Range: `start + length` is at most the length of the lump."
  image:
    doc: "An image file that the level holds, or only names."
    seq:
      - id: name
        type: blob
        doc: "For a loose file that was found, its path from the folder that it was under, with `/` between folders. For any other, its name in the source. Range: any bytes, in no stated encoding. It may be empty, and need not be unique."
      - id: data
        type: blob
        doc: "The whole file. It is empty if the image is only named. Range: any bytes."
      - id: format
        size: 4
        doc: "The kind of file, as the usual ending of its name, with NULs after it. Range: anything. The compiler writes `png`, `jpg`, `tga`, `bmp`, `webp`, `gif`, `dds` or `ktx2`, or all NUL if there is no data or its kind is not known."
      - id: size
        type: u4
        repeat: expr
        repeat-expr: 2
        doc: "The width and the height in pixels that the file claims, or 0 if that is not known. Range: anything."
  sampler:
    doc: "How an image is sampled."
    seq:
      - id: wrap_u
        type: b2
        doc: "What lies past its left and right edges. Range: 0 repeats it, 1 clamps to the edge, and 2 mirrors it. 3 is read as 0."
      - id: wrap_v
        type: b2
        doc: "What lies past its top and bottom edges. Range: as `wrap_u`."
      - id: nearest
        type: b1
        doc: "Its pixels are to stay sharp when it is magnified. Range: 0 or 1."
      - id: reserved
        type: b27
        doc: "No meaning yet. A reader keeps them, and may ignore any that they are given. Range: 0 in new records; anything on reading."
  texture:
    doc: "An image, as one material uses it. It is laid on by the vertices' own texture coordinates."
    seq:
      - id: image
        type: s4
        doc: "Its image. Range: the index of an image, or -1 for none."
      - id: sampler
        type: sampler
        doc: "How that is sampled. Range: anything."
  factors:
    doc: "The numbers of a material, as in glTF. All are linear."
    seq:
      - id: emission
        type: f4
        repeat: expr
        repeat-expr: 3
        doc: "Red, green and blue of the light that it gives off. 1 is as bright as white under a light of 1. Range: finite, and 0 or more."
      - id: normal
        type: f4
        doc: "How far its normals lean: this multiplies their x and y. Range: finite."
      - id: metallic
        type: f4
        doc: "Its metalness. Range: 0 to 1."
      - id: roughness
        type: f4
        doc: "Its roughness. Range: 0 to 1."
  look_flags:
    doc: "The flags of a look."
    seq:
      - id: full_bright
        type: b1
        doc: "Its emission is the least that it shows, as with Quake's full-bright colours. Otherwise emission is added to the lit colour. Range: 0 or 1."
      - id: reserved
        type: b31
        doc: "No meaning yet. A reader keeps them, and may ignore any that they are given. Range: 0 in new records; anything on reading."
  look:
    doc: "The images and the factors of the material that has the same number."
    seq:
      - id: base
        type: texture
        doc: "Its colour in sRGB, and its alpha, which is not premultiplied. The material's `diffuse` multiplies it. Range: any texture."
      - id: emission
        type: texture
        doc: "The light that it gives off, in sRGB. Range: any texture."
      - id: normal
        type: texture
        doc: "Its normals in tangent space, as glTF has them: red is to the right in the image, green is up, and blue is out of the surface. Range: any texture."
      - id: metallic_roughness
        type: texture
        doc: "Its roughness in green and its metalness in blue, both linear. Range: any texture."
      - id: factors
        type: factors
        doc: "What multiplies the last three, or stands in for one that it lacks. Range: any factors."
      - id: cutoff
        type: f4
        doc: "A cut-out is drawn where the alpha of `base`, times that of the vertex colour, is this or more. The alpha of `diffuse` does not count. Range: finite, and 0 or more. It means nothing unless the material is a cut-out."
      - id: flags
        type: look_flags
        doc: "How it is drawn. Range: anything."
