import { expect, test } from "vitest";
import { decodeText, isCompiled } from "./decode";

const TEXT = "// Größe\nfloat x;";

test.each([
  ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16 with a mark", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian UTF-16 without one", Buffer.from(TEXT, "utf16le").swap16()],
  ["Windows-1252 with CRLF", Buffer.from(TEXT.replace("\n", "\r\n"), "latin1")],
])("reads %s", (_, bytes) => expect(decodeText(bytes)).toBe(TEXT));

test("reads Shift-JIS whose last byte is that of a backslash", () => {
  expect(decodeText(Uint8Array.of(0x2f, 0x2f, 0x82, 0xcc, 0x95, 0x5c))).toBe("//の表");
});

test("tells a compiled shader from its disassembly", () => {
  expect(isCompiled("shader.txt", Buffer.from("DXBC"))).toBe(true);
  expect(isCompiled("shader.dxil", Buffer.from("; disassembly"))).toBe(false);
});
