import { expect, test, vi } from "vitest";
import { decodeAs } from "./decode";

vi.mock("../worker/client", () => ({}));

const TEXT = "// Größe\nfloat x;";

test.each([
  ["utf-8", Buffer.from(`\ufeff${TEXT}`)],
  ["utf-16le", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["utf-16be", Buffer.from(TEXT, "utf16le").swap16()],
  ["windows-1252", Buffer.from(TEXT.replace("\n", "\r\n"), "latin1")],
])("reads %s", (encoding, bytes) => expect(decodeAs(encoding, bytes)).toBe(TEXT));

test("keeps the lines of UTF-8 in a file that is otherwise not", () => {
  const bytes = Buffer.concat([Buffer.from("\ufeff"), Buffer.from("// é\r", "latin1"), Buffer.from("// é")]);
  expect(decodeAs("windows-1252", bytes)).toBe("// é\n// é");
});
