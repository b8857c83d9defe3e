(** Rationals in lowest terms, as gmpy2 keeps them, so that equal numbers are identical. *)

From Coq Require Export Bool List ZArith QArith Qcanon Lia Lqa.
Export ListNotations.
Open Scope Qc_scope.

Definition of_Z (n : Z) : Qc := Q2Qc (inject_Z n).
Definition Qcleb (a b : Qc) : bool := Qle_bool a b.
Definition Qcltb (a b : Qc) : bool := negb (Qcleb b a).
Definition len {A} (xs : list A) : Z := Z.of_nat (length xs).
Definition Qcsum : list Qc -> Qc := fold_right Qcplus 0.
Definition Zsum : list Z -> Z := fold_right Z.add 0%Z.

Lemma Qcleb_iff a b : Qcleb a b = true <-> a <= b.
Proof. apply Qle_bool_iff. Qed.

Lemma Qcleb_spec a b : BoolSpec (a <= b) (b < a) (Qcleb a b).
Proof.
  destruct (Qcleb a b) eqn:H; constructor; [now apply Qcleb_iff|].
  apply Qcnot_le_lt. rewrite <- Qcleb_iff. congruence.
Qed.

Lemma Qcltb_spec a b : BoolSpec (a < b) (b <= a) (Qcltb a b).
Proof. unfold Qcltb. destruct (Qcleb_spec b a); now constructor. Qed.

(** [lra] and [nra] work on Q. [to_Q] carries the goal and the hypotheses there. *)
Section Lifting.
  Context {a b : Qc} {x y : Q} (Ha : (a == x)%Q) (Hb : (b == y)%Q).
  Lemma lift_plus : ((a + b)%Qc == x + y)%Q.
  Proof. rewrite <- Ha, <- Hb. apply Qred_correct. Qed.
  Lemma lift_mult : ((a * b)%Qc == x * y)%Q.
  Proof. rewrite <- Ha, <- Hb. apply Qred_correct. Qed.
  Lemma lift_opp : ((- a)%Qc == - x)%Q.
  Proof. rewrite <- Ha. apply Qred_correct. Qed.
  Lemma lift_le : a <= b <-> (x <= y)%Q.
  Proof. now rewrite <- Ha, <- Hb. Qed.
  Lemma lift_lt : a < b <-> (x < y)%Q.
  Proof. now rewrite <- Ha, <- Hb. Qed.
  Lemma lift_eq : a = b <-> (x == y)%Q.
  Proof. rewrite <- Ha, <- Hb. split; [now intros ->|apply Qc_is_canon]. Qed.
End Lifting.

Ltac lift t :=
  lazymatch t with
  | ?a + ?b => let p := lift a in let q := lift b in constr:(lift_plus p q)
  | ?a * ?b => let p := lift a in let q := lift b in constr:(lift_mult p q)
  | ?a - ?b => lift (a + - b)
  | - ?a => let p := lift a in constr:(lift_opp p)
  | _ ^ O => lift 1
  | ?a ^ S ?n => lift (a * a ^ n)
  | Q2Qc ?q => constr:(Qred_correct q : (Q2Qc q == q)%Q)
  | _ => constr:(Qeq_refl (this t))
  end.

Ltac lifted P :=
  lazymatch P with
  | ?a <= ?b => let p := lift a in let q := lift b in constr:(lift_le p q)
  | ?a < ?b => let p := lift a in let q := lift b in constr:(lift_lt p q)
  | @eq Qc ?a ?b => let p := lift a in let q := lift b in constr:(lift_eq p q)
  end.

Ltac to_Q :=
  repeat match goal with H : ?P |- _ => let e := lifted P in apply (proj1 e) in H end;
  match goal with |- ?P => let e := lifted P in apply (proj2 e) | _ => exfalso end.

Ltac linear := to_Q; lra.
Ltac nonlinear := to_Q; nra.

Lemma Qcltb_iff a b : Qcltb a b = true <-> a < b.
Proof. destruct (Qcltb_spec a b); split; intros; try easy. linear. Qed.

Lemma of_Z_spec n : (of_Z n == inject_Z n)%Q.
Proof. apply Qred_correct. Qed.

Lemma of_Z_add m n : of_Z (m + n) = of_Z m + of_Z n.
Proof.
  apply (lift_eq (of_Z_spec _) (lift_plus (of_Z_spec m) (of_Z_spec n))).
  now rewrite inject_Z_plus.
Qed.

Lemma of_Z_mul m n : of_Z (m * n) = of_Z m * of_Z n.
Proof.
  apply (lift_eq (of_Z_spec _) (lift_mult (of_Z_spec m) (of_Z_spec n))).
  now rewrite inject_Z_mult.
Qed.

Lemma of_Z_le m n : (m <= n)%Z <-> of_Z m <= of_Z n.
Proof. now rewrite (lift_le (of_Z_spec m) (of_Z_spec n)), Zle_Qle. Qed.

Lemma of_Z_lt m n : (m < n)%Z <-> of_Z m < of_Z n.
Proof. now rewrite (lift_lt (of_Z_spec m) (of_Z_spec n)), Zlt_Qlt. Qed.

Lemma of_Z_inj m n : of_Z m = of_Z n -> m = n.
Proof. intros E. apply Z.le_antisymm; apply of_Z_le; rewrite E; apply Qcle_refl. Qed.

Lemma of_Z_opp n : of_Z (- n) = - of_Z n.
Proof.
  apply (lift_eq (of_Z_spec _) (lift_opp (of_Z_spec n))). now rewrite inject_Z_opp.
Qed.

Lemma of_Z_pos n : (0 < n)%Z -> 0 < of_Z n.
Proof. apply (of_Z_lt 0). Qed.

Lemma len_map {A B} (f : A -> B) xs : len (map f xs) = len xs.
Proof. unfold len. now rewrite map_length. Qed.

Lemma len_cons {A} (x : A) xs : len (x :: xs) = (len xs + 1)%Z.
Proof. unfold len. cbn [length]. lia. Qed.

Lemma len_app {A} (xs ys : list A) : len (xs ++ ys) = (len xs + len ys)%Z.
Proof. unfold len. rewrite app_length. lia. Qed.

(** The length of a list, as a rational. *)
Definition size {A} (xs : list A) : Qc := of_Z (len xs).

Lemma size_cons {A} (x : A) xs : size (x :: xs) = size xs + 1.
Proof. unfold size. now rewrite len_cons, of_Z_add. Qed.

Lemma size_nonneg {A} (xs : list A) : 0 <= size xs.
Proof. apply (proj1 (of_Z_le 0 _)). unfold len. lia. Qed.

Global Arguments Qcplus : simpl never.
Global Arguments Qcmult : simpl never.
Global Arguments Qcopp : simpl never.
Global Arguments Q2Qc : simpl never.
Global Arguments len : simpl never.
