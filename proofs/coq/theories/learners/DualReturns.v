(** The dual and kernel perceptrons do not raise under their preconditions. *)

From Certron Require Export Lengths.
From Certron Require Import Dual.

Local Open Scope Z_scope.

Theorem dual_loop_returns : goal_dual_loop_returns.
Proof.
  intros E G start. returns. invariant (fun state : list Z * list Z => len (fst state) = len start).
  invariant (fun state : list Z * list Z => len (fst state) = len start).
Qed.

(** With no row there is no mistake, and so no remainder by 0. *)
Lemma dual_loop_no_rows E G : fst (fst (py_dual_loop E G [])) = [].
Proof. unfold py_dual_loop. now destruct (range E). Qed.

Notation square K n := (len K = n /\ forall row : vec, In row K -> len row = n).

#[global] Instance numerators_of_yields common v : has_length (py__numerators common v) (len v).
Proof. returns. Qed.

#[global] Instance dual_run_yields E T K scores : Yields (py__dual_run E T K scores)
  (len scores = len T) (fun run => forall e, In e (fst run) -> In e T).
Proof.
  intros L. unfold py__dual_run. cbv zeta. destruct T as [|first T].
  - destruct scores; [|easy]. change (py__numerators _ []) with (@nil Z).
    set (G := map _ K). pose proof (dual_loop_no_rows E G) as H.
    destruct (py_dual_loop _ _ _) as [[visits ?] ?]. cbn in H. now subst visits.
  - destruct (py_dual_loop _ _ _) as [[visits ?] ?]. intros e (t & <- & _)%in_map_iff.
    now apply item_in, Z.mod_pos_bound.
Qed.

#[global] Instance dual_run_is_safe E T K scores : Yields (returns__dual_run E T K scores)
  (0 <= E /\ len scores = len T /\ square K (len T)) (eq true).
Proof.
  intros (HE & L & HK & Hrows). symmetry. unfold returns__dual_run, demands. cbv zeta.
  apply andb_true_intro. split; [returns|]. destruct T as [|first T].
  - destruct scores; [|easy]. change (py__numerators _ []) with (@nil Z).
    set (G := map _ K). pose proof (dual_loop_no_rows E G) as H.
    destruct (py_dual_loop _ _ _) as [[visits ?] ?]. cbn in H. now subst visits.
  - destruct (py_dual_loop _ _ _) as [[visits ?] ?]. apply forallb_forall. intros t _.
    pose proof (Z.mod_pos_bound t (len (first :: T)) eq_refl). returns.
Qed.

#[global] Instance gram_yields T : Yields (py_gram T) True (fun K => square K (len T)).
Proof. returns. Qed.

#[global] Instance polynomial_gram_yields T degree :
  Yields (py_polynomial_gram T degree) True (fun K => square K (len T)).
Proof. returns. Qed.

#[global] Instance scores_of_yields T w : has_length (py__scores T w) (len T).
Proof. returns. Qed.

Lemma tensor_power_length v p : length (tensor_power v p) = (length v ^ p)%nat.
Proof.
  induction p as [|p IH]; [easy|]. cbn [tensor_power Nat.pow]. rewrite <- IH. clear IH.
  induction (tensor_power v p); cbn [flat_map length]; [lia|].
  unfold times at 1. rewrite app_length, map_length. lia.
Qed.

#[global] Instance lifted_yields T degree : Yields (py_lifted T degree)
  (forall e, In e T -> len (fst e) = len (fst (item T 0)))
  (fun powers => forall e, In e powers -> len (fst e) = len (fst (item powers 0))).
Proof.
  intros H. rewrite lifted_agrees. destruct T as [|first T]; [easy|].
  intros ? (e & <- & L%H)%in_map_iff. cbn [lifted map]. rewrite item_zero in *. cbn [fst].
  assert (G : forall v : vec, length (tl v) = pred (length v)) by now intros [].
  unfold len in *. rewrite !G, !tensor_power_length. cbn [length]. now rewrite (Nat2Z.inj _ _ L).
Qed.
