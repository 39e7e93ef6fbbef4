;; Function f (f, funcdef_no=0, decl_uid=1982, cgraph_uid=1, symbol_order=0)

;; 2 succs { 3 4 }
;; 3 succs { }
;; 4 succs { 1 }
void f (int a)
{
  <bb 2> :
  if (a < 0)
    goto <bb 3>; [INV]
  else
    goto <bb 4>; [INV]

  <bb 3> :
  give_up ();

  <bb 4> :
  return;

}
