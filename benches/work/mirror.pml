/* P2 mirrors in BN(N, L). Each d_step is one move, so a state is a position. */
#define N 240
#define L 10

byte s[L];
byte placed;
hidden byte j, x;

/* Stacks stay sorted because a token goes on the first stack of its height. */
#define PLACE(i) d_step { placed < N && s[i - 1] > s[i] -> s[i]++; placed++ }

active proctype play() {
  do
  :: d_step { placed == N ->
       x = 0;
       for (j : 0 .. L - 1) { x = x ^ s[j] };
       assert(x == 0)
     }
  :: if
     :: d_step { placed < N -> s[0]++; placed++ }
     :: PLACE(1) :: PLACE(2) :: PLACE(3) :: PLACE(4) :: PLACE(5)
     :: PLACE(6) :: PLACE(7) :: PLACE(8) :: PLACE(9)
     fi;
     d_step {
       j = 0;
       do
       :: s[j] == s[j + 1] -> j = j + 2
       :: else -> break
       od;
       s[j + 1]++; placed++
     }
  od
}
