/* P2 answers with Bouton's move on five ordered heaps. A stored state is a position. */
byte h[5] = { 31, 30, 29, 27, 7 };
hidden byte j, x;

#define TAKE(i) atomic { h[i] > 0 -> do :: h[i] > 1 -> h[i]-- :: h[i]--; break od }

active proctype play() {
end:
  do
  :: if :: TAKE(0) :: TAKE(1) :: TAKE(2) :: TAKE(3) :: TAKE(4) fi;
     d_step {
       x = h[0] ^ h[1] ^ h[2] ^ h[3] ^ h[4];
       assert(x != 0);
       j = 0;
       do
       :: (h[j] ^ x) < h[j] -> break
       :: else -> j++
       od;
       h[j] = h[j] ^ x
     }
  od
}
