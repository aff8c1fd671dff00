% Who wins BN(n, 5)? Stacks are kept sorted, so a token goes on the first stack of its height.
position(0, 0, 0, 0, 0).
open(A, B, C, D, E) :- position(A, B, C, D, E), A + B + C + D + E < n.

move((A, B, C, D, E), (A + 1, B, C, D, E)) :- open(A, B, C, D, E).
move((A, B, C, D, E), (A, B + 1, C, D, E)) :- open(A, B, C, D, E), B < A.
move((A, B, C, D, E), (A, B, C + 1, D, E)) :- open(A, B, C, D, E), C < B.
move((A, B, C, D, E), (A, B, C, D + 1, E)) :- open(A, B, C, D, E), D < C.
move((A, B, C, D, E), (A, B, C, D, E + 1)) :- open(A, B, C, D, E), E < D.
position(A, B, C, D, E) :- move(_, (A, B, C, D, E)).

won((A, B, C, D, E)) :- position(A, B, C, D, E), A + B + C + D + E = n, A ^ B ^ C ^ D ^ E != 0.
won(S) :- move(S, T), not won(T).

p1_wins :- won((0, 0, 0, 0, 0)).
#show p1_wins/0.
