(** What a user's proof starts from: the library, a rule for each kind of loop, and [unaided].
    `certron prove` builds this file, and docs/proving.md describes it. *)

From Certron Require Export FamilyAgreement FamilyReturns.

(** * Loops

    The invariant I speaks of the items that the loop has seen, and of its state. *)

(** A loop that runs to its end. *)
Lemma fold_invariant {S A} (I : list A -> S -> Prop) (P : S -> Prop) step xs s :
  I [] s ->
  (forall seen x s, In x xs -> I seen s -> I (seen ++ [x]) (step s x)) ->
  (forall s, I xs s -> P s) ->
  P (fold_left step xs s).
Proof.
  intros Hs Hstep Hafter. apply Hafter. clear Hafter. induction xs as [|x xs IH] using rev_ind; [easy|].
  rewrite fold_left_app. apply Hstep, IH; auto with datatypes.
Qed.

(** A loop that may return or break. [next] stands for its later turns. *)
Lemma loop_invariant {S A R} (I : list A -> S -> Prop) (P : R -> Prop) body after xs s :
  I [] s ->
  (forall seen x s next, In x xs -> I seen s ->
     (forall s, I (seen ++ [x]) s -> P (next s)) -> P (body s x next)) ->
  (forall s, I xs s -> P (after s)) ->
  P (loop body after xs s).
Proof.
  intros Hs Hbody Hafter.
  enough (G : forall rest seen s, xs = seen ++ rest -> I seen s -> P (loop body after rest s))
    by now apply (G xs []).
  induction rest as [|x rest IH]; intros seen t E Ht; cbn [loop].
  - apply Hafter. now rewrite E, app_nil_r.
  - apply (Hbody seen); [rewrite E; apply in_elt|easy|]. intro. apply IH. now rewrite <- app_assoc.
Qed.

(** Over [range n], the invariant may speak of the number of turns instead. *)
Lemma counting_invariant {S R} (I : Z -> S -> Prop) (P : R -> Prop) body after n s :
  I 0%Z s ->
  (forall i s next, (0 <= i < n)%Z -> I i s ->
     (forall s, I (i + 1)%Z s -> P (next s)) -> P (body s i next)) ->
  (forall s, I (Z.max 0 n) s -> P (after s)) ->
  P (loop body after (range n) s).
Proof.
  intros Hs Hbody Hafter.
  enough (G : forall left i s, (i + left)%nat = Z.to_nat n -> I (Z.of_nat i) s ->
    P (loop body after (map Z.of_nat (seq i left)) s)) by now apply G.
  induction left as [|left IH]; intros i t E Ht; cbn [seq map loop].
  - apply Hafter. now replace (Z.max 0 n) with (Z.of_nat i) by lia.
  - apply Hbody; [lia|easy|]. intros u Hu. apply IH; [lia|]. now rewrite Nat2Z.inj_succ.
Qed.

Lemma counting_fold_invariant {S} (I : Z -> S -> Prop) (P : S -> Prop) step n s :
  I 0%Z s ->
  (forall i s, (0 <= i < n)%Z -> I i s -> I (i + 1)%Z (step s i)) ->
  (forall s, I (Z.max 0 n) s -> P s) ->
  P (fold_left step (range n) s).
Proof.
  intros Hs Hstep Hafter.
  replace (fold_left step (range n) s)
    with (loop (fun s i next => next (step s i)) (fun s => s) (range n) s)
    by (clear; revert s; induction (range n); cbn; auto).
  apply (counting_invariant I); auto.
Qed.

(** Apply the rule that suits I to the outermost loop of the goal. It leaves three goals. *)
Tactic Notation "by_invariant" uconstr(I) :=
  cbv zeta;
  lazymatch goal with
  | |- context [loop ?body ?after ?xs ?s] =>
      pattern (loop body after xs s); first [apply (counting_invariant I)|apply (loop_invariant I)]
  | |- context [fold_left ?step ?xs ?s] =>
      pattern (fold_left step xs s);
      first [apply (counting_fold_invariant I)|apply (fold_invariant I)]
  | _ => fail "the goal holds no loop: unfold the function first"
  end; cbv beta.

(** * From the Python's terms to those of Spec.v *)

#[global] Hint Rewrite dot_agrees normsq_agrees add_agrees scale_agrees signed_agrees zero_agrees
  : spec.
Ltac to_math := autorewrite with spec in *; numerals.

(** * The tactic that `certron prove` tries on each goal without a proof *)

Ltac arithmetic :=
  to_math;
  repeat match goal with
  | |- context [normsq ?v] => first_time v; pose proof (normsq_nonneg v)
  end;
  first [nia|ring|nonlinear].

Ltac unaided := solve [by_defaults|returns; arithmetic].
