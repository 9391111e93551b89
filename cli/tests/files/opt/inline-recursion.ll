; RUN: opt -S -passes=inline
define internal void @ping() {
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @ping()
  ret void
}

define void @main() {
  call void @ping()
  ret void
}
