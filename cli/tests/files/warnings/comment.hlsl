// RUN: -T lib_6_6 -Fo /dev/null
// A block comment that opens again is reported in active text only.
/* one /* two */
#define WIDTH 4 /* one
                   /* two */
/* closed by the same star /*/
/*/* banner */
// a line /* comment
#if 0
/* inactive /* text */
#endif
#pragma dxc diagnostic ignored "-Wcomment"
/* one /* two */
