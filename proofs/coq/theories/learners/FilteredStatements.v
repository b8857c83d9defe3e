(** The pinned statements about the filtered perceptron, which `train` runs. See Statements.v. *)

From Certron Require Import FilteredSpec.
From Certron Require FamilySpec.
Local Open Scope Z_scope.

(** * The loop, on any rows and at any threshold *)

Module FilteredLoop.
  Definition filtered_loop_refines := forall c R threshold level w A B C state error growth dropped
      negative start E allowed limit shift cut,
    (forall j, 0 < c j /\ c j * threshold = level)%Qc ->
    0 < len R -> 0 <= start <= E * len R -> 0 < allowed -> 0 <= growth ->
    0 <= shift /\ 0 <= cut /\ 0 <= dropped ->
    tracks c R A w state error -> steps_track c R A B growth -> screens A C dropped negative ->
    let cuts := py_cutoffs level (error + allowed * growth) (shift, cut) dropped negative in
    let '(mistakes, last, stop, _) :=
      py_filtered_loop (len R) A B C state start (E, allowed, limit) (shift, cut) cuts in
    start <= stop <= E * len R /\ exists reached,
    exact_run R threshold w start stop = (mistakes, reached) /\
    tracks c R A reached last (error + len mistakes * growth).
End FilteredLoop.

Module FilteredRange.
  Definition filtered_loop_in_machine_integers := forall n A B C state start E allowed limit shifts
      cuts largest step reach,
    0 < n -> 0 <= start <= E * n -> 0 < allowed -> 0 <= fst shifts /\ 0 <= snd shifts ->
    0 <= largest <= limit -> 0 <= step -> at_most largest state -> len state < 2 ^ 47 ->
    (forall i, 0 <= i < n -> at_most step (item B i) /\ len (item B i) = len state /\
       one_norm (item A i) <= fst reach /\ one_norm (item C i) <= snd reach) ->
    py_fits_machine (E * n) (largest + allowed * step) limit reach shifts cuts = true ->
    machine_loop n A B C state start (E, allowed, limit) shifts cuts =
    py_filtered_loop n A B C state start (E, allowed, limit) shifts cuts.

  Definition overflow_is_seen := exists A B state,
    machine_loop 1 A B [] state 0 (2, 9, 0) (0, 63) (0, 0, 0) <>
    py_filtered_loop 1 A B [] state 0 (2, 9, 0) (0, 63) (0, 0, 0).

  Definition fits_machine_accepts := py_fits_machine (2 ^ 40) (2 ^ 61) (2 ^ 54) (2 ^ 53, 2 ^ 16)
    (53, 40) (- 2 ^ 20, 2 ^ 20, 2 ^ 20) = true.
End FilteredRange.

(** * The integers that meet its premises *)

Module IntegerRows.
  Definition rounded_rows_track := forall s (t : Z -> Qc) R A terms step, 0 <= step ->
    (forall j, 0 <= j < len R -> rounds_row terms step (item A j) (times (t j) (item R j))) ->
    forall w state largest, 0 <= largest -> at_most largest state ->
    Forall2 (within 1) state (times s w) ->
    tracks (fun j => s * t j)%Qc R A w state (py_rounding_error terms largest step).

  Definition whole_rows_track := forall s R A w state,
    (forall i, 0 <= i < len R -> map of_Z (item A i) = times s (item R i)) ->
    map of_Z state = times s w -> tracks (fun _ => s * s)%Qc R A w state 0.

  Definition scores_track := forall c R A w state error shift,
    0 <= shift -> tracks c R A w state error ->
    tracks (fun j => c j / of_Z (2 ^ shift))%Qc R (identity (len R)) w
      (map (fun j => py_row_score A j state shift) (range (len R))) (py_shifted_error error shift).

  Definition identity_score := forall state j, 0 <= j < len state ->
    py_row_score (identity (len state)) j state 0 = item state j.
End IntegerRows.

(** * The exact run is the paper's, and the layer makes it *)

Module Filtered.
  Definition exact_run_resumes := forall R threshold w a b c, a <= b <= c ->
    let (M, v) := exact_run R threshold w a b in let (N, u) := exact_run R threshold v b c in
    exact_run R threshold w a c = (M ++ N, u).

  Definition exact_run_is_MCE := forall E T w,
    map (fun t => item T (t mod len T)) (fst (exact_run (map signed T) 0%Qc w 0 (Z.of_nat E * len T))) =
    MCE E T w.

  Definition exact_run_is_margin_run := forall E R threshold w,
    map (fun t => item R (t mod len R)) (fst (exact_run R threshold w 0 (Z.of_nat E * len R))) =
    fst (fst (FamilySpec.margin_run threshold E R w)).

  Definition filtered_visits_agrees := forall E R w threshold bits, 0 <= E -> 0 <= bits ->
    (forall z, In z R -> len z = len w) ->
    py_filtered_visits E R w threshold bits = fst (exact_run R threshold w 0 (E * len R)).

  Definition filtered_MCE_eq_MCE := forall E T w bits,
    (0 <=? E) && (0 <=? bits) = true -> py_fits T w = true ->
    equal (py_filtered_MCE E T w bits) (py_MCE E T w) = true.
End Filtered.
