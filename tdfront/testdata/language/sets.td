// The algebra of ordered sets.
class Set<dag d> { dag Elements = d; }
foreach name = ["add", "sub", "and", "shl", "trunc", "rotl", "rotr", "decimate", "interleave", "sequence"] in def name;
foreach i = 0...11 in def R#i;
def Q07;

def Up : Set<(sequence "R%u", 0, 5)>;
def Down : Set<(sequence "R%d", 11, 4, 3)>;
def Padded : Set<(sequence "Q%02u", 7, 7)>;
def Empty : Set<(add)>;
def Union : Set<(add R3, Up, [R9, R3], Down)>;
def Without : Set<(sub Up, R1, Down)>;
def Common : Set<(and Down, Up)>;
def Rest : Set<(add (shl Up, 4), (shl Up, 99))>;
def Front : Set<(add (trunc Up, 2), (trunc Empty, 2))>;
def Left : Set<(rotl Up, 8)>;
def LeftBack : Set<(rotl Up, -1)>;
def Right : Set<(rotr Up, 2)>;
def RightBack : Set<(rotr Up, -8)>;
def Thirds : Set<(decimate Union, 3)>;
def Mixed : Set<(interleave Down, Up, Q07)>;
def S2 : Set<(add R2)>;
def S10 : Set<(add R10)>;
