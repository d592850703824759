#ifndef GUARD // a comment may follow
#define GUARD
def Guarded;
#endif

#ifdef GUARD
  #ifdef UNSET
  def No1;
  #else /* or this kind */
  def Yes1;
  #endif
#else
  this is not read, and "may be anything
  #define UNSET
  #ifdef GUARD
  def No2;
  #else
  def No3;
  #endif
/*
#endif
*/
#endif

/* before */ #ifndef UNSET
def Yes2;
#endif

def Split {
#ifdef GUARD
  int A = 1;
#endif
  // A # that starts a line but no directive is a paste.
  string B = "x"
    #elsewhere;
}
