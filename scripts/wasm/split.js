// Splits a wasm module into a first part, in which code that the first panes never run is a trap, and a patch that
// makes it whole again. Indices and memory stay as they are, so nothing has to be linked.
//
// Whole functions would be too coarse, as LLVM inlines into a function all that only it calls.

import { HEADER, leb, parse, regions } from "./binary.js";

const CUSTOM_SECTION = 0;
const UNREACHABLE = Uint8Array.of(0x00);

/** Fewer bytes than these stay in the first part: they save little there, and some shader is likely to need them. */
const SMALLEST_FUNCTION = 32;
const SMALLEST_REGION = 56;

/**
 * Where a region notes that it ran. Rust puts the stack at the start of memory and fills it from its top, so these
 * addresses are free but for the deepest recursion.
 */
const FIRST_MARK = 1024;

export class Splitter {
  #parsed;
  /** By function. Each has a number. */
  #regions;
  #count = 0;

  constructor(module) {
    this.#parsed = parse(module);
    const large = (body) =>
      regions(body).filter(
        ({ start, end }, index) => end - start >= (index === 0 ? SMALLEST_FUNCTION : SMALLEST_REGION),
      );
    this.#regions = this.#parsed.bodies.map((body) =>
      large(body).map((region) => ({ ...region, number: this.#count++ })),
    );
  }

  /** The module, with each region marking memory when it runs. */
  instrumented() {
    // `i32.const address`, `i32.const 1`, `i32.store8`.
    const mark = (number) => Uint8Array.of(0x41, ...leb(FIRST_MARK + number, true), 0x41, 1, 0x3a, 0, 0);
    const pieces = this.#edited((all) => all.map(({ start, number }) => ({ start, end: start, bytes: mark(number) })));
    return Buffer.concat(pieces.map(({ now }) => now));
  }

  /** By region, whether an instance of the instrumented module has run it. */
  marksIn(memory) {
    return new Uint8Array(memory.buffer, FIRST_MARK, this.#count);
  }

  /**
   * The patch is a module with one custom section, so that hosts compress it as they do any wasm. That holds a count of
   * edits; for each the bytes to keep, then for each those to drop, then those to insert, all in 32 bits; and the bytes.
   */
  split(marks) {
    const pieces = this.#edited((all) => {
      let reached = 0;
      const outermost = all.filter(({ start, end, number }) => !marks[number] && start >= reached && (reached = end));
      return outermost.map((region) => ({ ...region, bytes: UNREACHABLE }));
    });
    const edits = [];
    let keep = 0;
    for (const { was, now } of pieces) {
      if (Buffer.compare(was, now) === 0) keep += now.length;
      else {
        edits.push({ keep, drop: now.length, was });
        keep = 0;
      }
    }
    edits.push({ keep, drop: 0, was: new Uint8Array() });
    const columns = [({ keep }) => keep, ({ drop }) => drop, ({ was }) => was.length].flatMap((column) =>
      edits.map(column),
    );
    const numbers = new Uint8Array(Uint32Array.from([edits.length].concat(columns)).buffer);
    const section = Buffer.concat([Buffer.from("\x05patch"), numbers, ...edits.map(({ was }) => was)]);
    return {
      first: Buffer.concat(pieces.map(({ now }) => now)),
      patch: Buffer.concat([Uint8Array.of(...HEADER, CUSTOM_SECTION, ...leb(section.length)), section]),
    };
  }

  /** The module in pieces, each as it was and as it is once `choose` has turned a function's regions into edits. */
  #edited(choose) {
    const same = (bytes) => ({ was: bytes, now: bytes });
    const sized = (pieces) => {
      const size = (side) => Uint8Array.from(leb(pieces.reduce((sum, piece) => sum + piece[side].length, 0)));
      return [{ was: size("was"), now: size("now") }].concat(pieces);
    };
    const { before, bodies, after } = this.#parsed;
    const code = bodies.flatMap((body, index) => {
      let at = 0;
      const pieces = choose(this.#regions[index]).flatMap(({ start, end, bytes }) => {
        const kept = same(body.subarray(at, start));
        at = end;
        return [kept, { was: body.subarray(start, end), now: bytes }];
      });
      return sized([...pieces, same(body.subarray(at))]);
    });
    return [same(before)].concat(sized([same(Uint8Array.from(leb(bodies.length)))].concat(code)), same(after));
  }
}
