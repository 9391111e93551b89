// RUN: -T lib_6_6 -Fo /dev/null
// The first four backslashes have a space after them, and so have those in a block comment and in inactive text.
#define SUM(a, b) a + \ 
  b
static int wid\ 
th;
// a comment \ 
   that goes on
#define TEXT "one \ 
two"
#define PRODUCT(a, b) a * \
  b
/* a block \ 
   comment */
#if 0
#define UNUSED \ 
  1
#endif
