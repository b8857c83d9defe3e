(** Tactics that find a contradiction among the inequalities of the context, whether those are
    about rationals or integers. They copy the facts to Q, where [lra] and [nra] work. *)

From Certron Require Export Builtins.

(** * Terms as syntax, which is quick to copy *)

Inductive whole :=
  | Whole (n : Z) | Numeral (n : Z)
  | WholeSum (a b : whole) | WholeDifference (a b : whole)
  | WholeProduct (a b : whole) | WholeOpposite (a : whole).

Inductive term :=
  | Unknown (a : Qc) | Constant (q : Q) | Integer (n : whole)
  | Sum (a b : term) | Difference (a b : term) | Product (a b : term) | Opposite (a : term).

Fixpoint whole_value (e : whole) : Z :=
  match e with
  | Whole n | Numeral n => n
  | WholeSum a b => whole_value a + whole_value b
  | WholeDifference a b => whole_value a - whole_value b
  | WholeProduct a b => whole_value a * whole_value b
  | WholeOpposite a => - whole_value a
  end%Z.

Fixpoint value (e : term) : Qc :=
  match e with
  | Unknown a => a
  | Constant q => Q2Qc q
  | Integer n => of_Z (whole_value n)
  | Sum a b => value a + value b
  | Difference a b => value a - value b
  | Product a b => value a * value b
  | Opposite a => - value a
  end.

Fixpoint whole_copy (e : whole) : Q :=
  match e with
  | Whole n => inject_Z n
  | Numeral n => n # 1
  | WholeSum a b => whole_copy a + whole_copy b
  | WholeDifference a b => whole_copy a - whole_copy b
  | WholeProduct a b => whole_copy a * whole_copy b
  | WholeOpposite a => - whole_copy a
  end%Q.

Fixpoint copy (e : term) : Q :=
  match e with
  | Unknown a => this a
  | Constant q => q
  | Integer n => whole_copy n
  | Sum a b => copy a + copy b
  | Difference a b => copy a - copy b
  | Product a b => copy a * copy b
  | Opposite a => - copy a
  end%Q.

Lemma whole_copy_agrees e : (inject_Z (whole_value e) == whole_copy e)%Q.
Proof.
  induction e as [| |a Ha b Hb|a Ha b Hb|a Ha b Hb|a Ha]; cbn [whole_value whole_copy];
    unfold Z.sub; now rewrite ?inject_Z_plus, ?inject_Z_mult, ?inject_Z_opp, ?Ha, ?Hb.
Qed.

Lemma copy_agrees e : (value e == copy e)%Q.
Proof.
  induction e; cbn [value copy]; [easy|apply Qred_correct|..].
  - now rewrite of_Z_spec, whole_copy_agrees.
  - now apply lift_plus.
  - now apply lift_plus, lift_opp.
  - now apply lift_mult.
  - now apply lift_opp.
Qed.

(** To compare a term with its syntax, Coq must unfold these and not the arithmetic. *)
#[global] Strategy expand [value whole_value copy whole_copy].

Ltac is_numeral n :=
  lazymatch n with
  | Z0 => idtac | xH => idtac
  | Zpos ?p => is_numeral p | Zneg ?p => is_numeral p
  | xO ?p => is_numeral p | xI ?p => is_numeral p
  end.

Ltac read_whole n :=
  lazymatch n with
  | (?a + ?b)%Z => let a := read_whole a in let b := read_whole b in uconstr:(WholeSum a b)
  | (?a * ?b)%Z => let a := read_whole a in let b := read_whole b in uconstr:(WholeProduct a b)
  | (?a - ?b)%Z => let a := read_whole a in let b := read_whole b in uconstr:(WholeDifference a b)
  | (- ?a)%Z => let a := read_whole a in uconstr:(WholeOpposite a)
  | Z0 => uconstr:(Numeral n)
  | Zpos _ => uconstr:(Numeral n)
  | Zneg _ => uconstr:(Numeral n)
  | _ => uconstr:(Whole n)
  end.

Ltac read t :=
  lazymatch t with
  | ?a + ?b => let a := read a in let b := read b in uconstr:(Sum a b)
  | ?a * ?b => let a := read a in let b := read b in uconstr:(Product a b)
  | ?a - ?b => let a := read a in let b := read b in uconstr:(Difference a b)
  | - ?a => let a := read a in uconstr:(Opposite a)
  | Q2Qc ?q => uconstr:(Constant q)
  | of_Z ?n => let n := read_whole n in uconstr:(Integer n)
  | _ => uconstr:(Unknown t)
  end.

(** * Facts, each as the sign of a number *)

Inductive sign_known := Positive | NotNegative | Vanishes.

Definition has_sign (s : sign_known) (q : Q) : Prop :=
  match s with Positive => 0 < q | NotNegative => 0 <= q | Vanishes => q == 0 end%Q.

Fixpoint have_signs (known : list (sign_known * Q)) : Prop :=
  match known with [] => True | (s, q) :: rest => has_sign s q /\ have_signs rest end.

Inductive fact :=
  | AtMost (a b : term) | Below (a b : term) | Equals (a b : term)
  | WholeAtMost (a b : whole) | WholeBelow (a b : whole) | WholeEquals (a b : whole).

Definition statement (f : fact) : Prop :=
  match f with
  | AtMost a b => value a <= value b
  | Below a b => value a < value b
  | Equals a b => value a = value b
  | WholeAtMost a b => (whole_value a <= whole_value b)%Z
  | WholeBelow a b => (whole_value a < whole_value b)%Z
  | WholeEquals a b => whole_value a = whole_value b
  end.

(** Between integers, a < b is a + 1 <= b. *)
Definition as_sign (f : fact) : sign_known * Q :=
  match f with
  | AtMost a b => (NotNegative, copy b - copy a)
  | Below a b => (Positive, copy b - copy a)
  | Equals a b => (Vanishes, copy b - copy a)
  | WholeAtMost a b => (NotNegative, whole_copy b - whole_copy a)
  | WholeBelow a b => (NotNegative, whole_copy b - (whole_copy a + 1))
  | WholeEquals a b => (Vanishes, whole_copy b - whole_copy a)
  end%Q.

Lemma as_sign_holds f : statement f -> has_sign (fst (as_sign f)) (snd (as_sign f)).
Proof.
  destruct f as [a b|a b|a b|a b|a b|a b]; cbn [statement as_sign fst snd has_sign]; intros H.
  - apply (lift_le (copy_agrees a) (copy_agrees b)) in H. lra.
  - apply (lift_lt (copy_agrees a) (copy_agrees b)) in H. lra.
  - apply (lift_eq (copy_agrees a) (copy_agrees b)) in H. lra.
  - rewrite Zle_Qle, !whole_copy_agrees in H. lra.
  - apply Z.le_succ_l in H. unfold Z.succ in H.
    rewrite Zle_Qle, inject_Z_plus, !whole_copy_agrees in H. change (inject_Z 1) with 1%Q in H. lra.
  - rewrite <- !whole_copy_agrees, H. lra.
Qed.

Fixpoint contradictory (facts : list fact) : Prop :=
  match facts with [] => False | f :: rest => statement f -> contradictory rest end.

Lemma by_signs facts : (have_signs (map as_sign facts) -> False) -> contradictory facts.
Proof.
  induction facts as [|f rest IH]; cbn [map have_signs contradictory]; [tauto|].
  intros H Hf%as_sign_holds. apply IH. destruct (as_sign f). tauto.
Qed.

#[global] Strategy expand [statement contradictory].

Ltac read_facts P :=
  lazymatch P with
  | False => uconstr:(@nil fact)
  | ?Q -> ?R =>
      let rest := read_facts R in
      lazymatch Q with
      | ?a <= ?b => let a := read a in let b := read b in uconstr:(AtMost a b :: rest)
      | ?a < ?b => let a := read a in let b := read b in uconstr:(Below a b :: rest)
      | @eq Qc ?a ?b => let a := read a in let b := read b in uconstr:(Equals a b :: rest)
      | _ ?a ?b =>
          let a := read_whole a in
          let b := read_whole b in
          lazymatch Q with
          | (_ <= _)%Z => uconstr:(WholeAtMost a b :: rest)
          | (_ < _)%Z => uconstr:(WholeBelow a b :: rest)
          | _ => uconstr:(WholeEquals a b :: rest)
          end
      end
  end.

Ltac bears_on_goal n :=
  lazymatch n with
  | (?a + ?b)%Z => first [bears_on_goal a|bears_on_goal b]
  | (?a - ?b)%Z => first [bears_on_goal a|bears_on_goal b]
  | (- ?a)%Z => bears_on_goal a
  | (_ * _)%Z => idtac
  | _ => assert_fails (idtac; is_numeral n); lazymatch goal with |- context [n] => idtac end
  end.

(** Turn the goal [False] into [have_signs _ -> False]. A fact about integers is taken if it has a
    product, or shares an unknown with a fact that is taken. *)
Ltac gather :=
  exfalso;
  repeat match goal with
  | H : _ <= _ |- _ => revert H | H : _ < _ |- _ => revert H | H : _ = _ :> Qc |- _ => revert H
  end;
  repeat match goal with
  | H : (?a <= ?b)%Z |- _ => bears_on_goal (a + b)%Z; revert H
  | H : (?a < ?b)%Z |- _ => bears_on_goal (a + b)%Z; revert H
  | H : ?a = ?b :> Z |- _ => bears_on_goal (a + b)%Z; revert H
  end;
  repeat lazymatch goal with
  | |- context [/ ?a] => generalize (/ a); intro
  | |- context [Qcsum ?xs] => generalize (Qcsum xs); intro
  | |- context [Zsum ?xs] => generalize (Zsum xs); intro
  | |- context [@len ?A (?f ?xs)] => generalize (@len A (f xs)); intro
  end;
  clear;
  lazymatch goal with |- ?P => let facts := read_facts P in refine (by_signs facts _) end;
  cbv [List.map as_sign copy whole_copy].

Ltac spell_out := cbv [have_signs has_sign].

(** * Products of three facts *)

Definition times_sign (a b : sign_known * Q) : sign_known * Q :=
  (match fst a, fst b with
   | Vanishes, _ | _, Vanishes => Vanishes
   | Positive, Positive => Positive
   | _, _ => NotNegative
   end, snd a * snd b)%Q.

(** The facts, and their products of up to [more] + 1, each once. *)
Fixpoint products (more : nat) : list (sign_known * Q) -> list (sign_known * Q) :=
  match more with
  | O => fun known => known
  | S fewer => fix from known :=
      match known with
      | [] => []
      | a :: rest => a :: map (times_sign a) (products fewer known) ++ from rest
      end
  end.

Lemma have_signs_iff known :
  have_signs known <-> Forall (fun a => has_sign (fst a) (snd a)) known.
Proof.
  induction known as [|[s q] rest IH]; [easy|]. rewrite Forall_cons_iff, <- IH. reflexivity.
Qed.

Lemma products_have_signs more known : have_signs known -> have_signs (products more known).
Proof.
  rewrite !have_signs_iff. revert known. induction more as [|fewer IH]; [easy|].
  induction 1 as [|a rest Ha Hrest IHrest]; constructor; [easy|]. apply Forall_app. split; [|easy].
  apply Forall_map. eapply Forall_impl; [|apply IH; now constructor].
  destruct a as [[] p]; intros [[] q]; cbn in *; nra.
Qed.

Lemma one_more s q known : has_sign s q -> have_signs known -> have_signs ((s, q) :: known).
Proof. now split. Qed.

(** Drop each inequality that is a sum of others, as its products are sums of theirs. *)
Ltac without_repeats :=
  let K := fresh in
  cbv [have_signs]; repeat (let H := fresh in intros [H K]; revert K); intros _;
  repeat match goal with
  | H : has_sign ?s ?q |- _ =>
      lazymatch s with Vanishes => fail | _ => clear H end;
      assert_succeeds (assert (has_sign s q) by (cbv [has_sign] in *; lra))
  end;
  assert (K : have_signs []) by exact I;
  repeat match goal with H : has_sign ?s ?q |- _ => apply (one_more s q _ H) in K; clear H end;
  revert K.

(** The products are cubic in number, so there is a limit to the facts. *)
Ltac by_three_facts :=
  without_repeats;
  lazymatch goal with
  | |- have_signs ?known -> _ =>
      lazymatch eval cbv [length Nat.leb] in (Nat.leb (length known) 16) with true => idtac end;
      let K := fresh in
      intro K; apply (products_have_signs 2) in K; revert K;
      cbv [products map app times_sign fst snd]; spell_out; lra
  end.
