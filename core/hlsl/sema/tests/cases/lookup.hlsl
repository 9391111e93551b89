// A name before :: is a namespace or a type, whatever variable or function hides it.
namespace Fog { static const int level = 7; struct Volume { int a; }; }
enum Blend { Replace = 1, Add = 4 };
static const int Blend = 9;
_Static_assert(Blend::Add + Blend == 13, "");

struct Weather {
  int Fog;
  int density() { Fog::Volume volume = { Fog }; return (Fog::level + volume.a); }
};

namespace Outer {
int Fog(int a) { return a; }
namespace Inner { enum Mode { On = 2 }; static int Mode; }
int both(int Inner) { return Fog(Fog::level) + Inner::Mode::On + Inner; }
}

int notAScope(int value) { return value::member; } // error: not-a-scope
