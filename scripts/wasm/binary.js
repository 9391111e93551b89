// As much of WebAssembly's binary format as it takes to edit the code of functions.

export const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const CODE_SECTION = 10;

const [BLOCK, IF, ELSE, END, BR_IF] = [0x02, 0x04, 0x05, 0x0b, 0x0d];

class Reader {
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  leb() {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = this.bytes[this.at++];
      value += (byte & 0x7f) * 2 ** shift;
    }
    return value;
  }

  /** The bytes that follow their own count. */
  sized() {
    const size = this.leb();
    return this.bytes.subarray(this.at, (this.at += size));
  }

  /** Passes some numbers in LEB128, and then some bytes. */
  skip(numbers, bytes = 0) {
    for (; numbers > 0; numbers--) this.leb();
    this.at += bytes;
  }

  /** Passes an instruction of WebAssembly 2.0, and gives its first byte. */
  instruction() {
    const opcode = this.bytes[this.at++];
    if (opcode === 0x0e) this.skip(this.leb() + 1);
    else if (opcode === 0x1c) this.skip(this.leb());
    else if (opcode === 0xfc || opcode === 0xfd) this.skip(...immediates(PREFIXED[opcode], this.leb()));
    else this.skip(...immediates(PLAIN, opcode));
    return opcode;
  }
}

/** Ranges of opcodes, with how many numbers and bytes follow each. Other opcodes have none. */
const PLAIN = [
  [0x20, 0x26, 1], // Locals, globals and tables.
  [0x28, 0x3e, 2], // Loads and stores.
  [0x3f, 0x42, 1], // The memory's size, and integers.
  [0x43, 0x43, 0, 4],
  [0x44, 0x44, 0, 8],
  [BLOCK, IF, 1],
  [0x0c, BR_IF, 1],
  [0x10, 0x10, 1], // Calls.
  [0x11, 0x11, 2],
  [0xd0, 0xd0, 1], // References.
  [0xd2, 0xd2, 1],
];
const PREFIXED = {
  // Bulk memory and tables.
  0xfc: [
    [8, 8, 2],
    [9, 9, 1],
    [10, 10, 2],
    [11, 11, 1],
    [12, 12, 2],
    [13, 13, 1],
    [14, 14, 2],
    [15, 17, 1],
  ],
  // SIMD.
  0xfd: [
    [0, 11, 2],
    [12, 13, 0, 16],
    [21, 34, 0, 1],
    [84, 91, 2, 1],
    [92, 93, 2],
  ],
};

function immediates(table, opcode) {
  return table.find(([first, last]) => opcode >= first && opcode <= last)?.slice(2) ?? [0];
}

/** A natural number in LEB128. In a signed one, the last byte must leave its sign bit clear. */
export function leb(value, isSigned = false) {
  return value < (isSigned ? 0x40 : 0x80) ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7, isSigned)];
}

/** The functions' bodies, and the bytes around the section that holds them. */
export function parse(module) {
  const reader = new Reader(module, HEADER.length);
  while (module[reader.at++] !== CODE_SECTION) reader.sized();
  const before = module.subarray(0, reader.at);
  const section = new Reader(reader.sized());
  const bodies = Array.from({ length: section.leb() }, () => section.sized());
  return { before, bodies, after: module.subarray(reader.at) };
}

/**
 * The stretches of a body that can be entered only at their start, in order: from the start of the function, or from
 * where control divides or meets, to the end of the block around that place.
 */
export function regions(body) {
  const reader = new Reader(body);
  reader.skip(2 * reader.leb());
  const all = [];
  // For each open block, its regions so far.
  const blocks = [[]];
  const begin = () => {
    all.push({ start: reader.at, end: reader.at });
    blocks.at(-1).push(all.at(-1));
  };
  begin();
  while (blocks.length > 0) {
    const opcode = reader.instruction();
    if (opcode === END || opcode === ELSE) blocks.pop().forEach((region) => (region.end = reader.at - 1));
    if (opcode >= BLOCK && opcode <= ELSE) blocks.push([]);
    if (blocks.length > 0 && [IF, ELSE, END, BR_IF].includes(opcode)) begin();
  }
  return all;
}
