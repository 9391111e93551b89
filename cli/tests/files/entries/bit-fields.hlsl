// RUN: -T vs_6_0
// Each run of bit-fields is one element, with the type of its first field.
struct Packed { int low : 8; int : 8; uint high : 16; float between; bool first : 1; bool second : 1; };

Packed main(Packed given : IN) : OUT {
  given.second = true;
  return given;
}
