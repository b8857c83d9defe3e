(** The pinned statements about pocket, RCD and AdaBoost. See Statements.v. *)

From Certron Require Import ZeroOneSpec ChanceSpec ClaimSpec Generated.

Module Pocket.
  Definition pocket_keeps_best := forall T w draws,
    py_pocket_keeps_best T w draws (py_pocket T w draws) = true.

  Definition pocket_keeps_best_means := forall T w draws best,
    py_pocket_keeps_best T w draws best = true <->
    let all := judged (map (item T) draws) w in
    In best all /\ forall v, In v all -> (len (misclassified T best) <= len (misclassified T v))%Z.
End Pocket.

Module Descent.
  Definition RCD_is_equally_weighted := forall T w directions,
    py_RCD T w directions = py_weighted_RCD (equally_weighted T) w directions.

  Definition RCD_error_never_rises := forall rows w directions,
    py_costs_are_nonnegative rows = true ->
    py_RCD_error_never_rises rows w (py_weighted_RCD rows w directions) = true.

  Definition RCD_error_never_rises_means := forall rows w result,
    py_RCD_error_never_rises rows w result = true <-> error rows result <= error rows w.

  Definition cone_reaches_optimum := forall rows w directions,
    py_costs_are_nonnegative rows = true ->
    py_cone_reaches_optimum rows directions (py_weighted_RCD rows w directions) = true.

  (** u is any weights, and so may be the best. *)
  Definition cone_reaches_optimum_means := forall rows directions result, no_negative_weight rows ->
    py_cone_reaches_optimum rows directions result = true <->
    forall u d, In d directions -> in_cone rows u d = true -> error rows result <= error rows u.

  Definition cone_is_open := forall rows u, in_cone rows u u = true /\
    forall d, in_cone rows u d = true ->
    exists r, 0 < r /\ forall e, normsq e < r -> in_cone rows u (plus d e) = true.

  (** The n directions are drawn independently from D. *)
  Definition misses_are_rare := forall rows w u (D : list (vec * Qc)) n,
    no_negative_weight rows -> is_distribution D ->
    let p := expected D (fun d => if in_cone rows u d then 1 else 0) in
    chance D n (fun ds => Qcltb (error rows u) (error rows (py_weighted_RCD rows w ds))) <=
    (1 - p) ^ n.

  Definition coordinates_get_stuck :=
    let errors := error (equally_weighted six_examples) in
    errors [of_Z 5; of_Z (-2)] = 1 /\
    forall directions, Forall along_an_axis directions ->
    errors (py_RCD six_examples [of_Z (-11); of_Z 2] directions) = 1 + 1.
End Descent.

Local Notation boosts T base most_votes :=
  (((0 <? len T) && (Qcltb 1 base && (0 <? most_votes)))%Z = true).

Module Boosting.
  (** For any voters, votes and example weights. The fast AdaBoost checks this on its runs, with
      each error and each normaliser rounded up. *)
  Definition any_voters_bounded := forall rows base rounds factors,
    no_negative_weight rows -> 0 < total rows -> 1 <= base -> errors_are Qcle rows base rounds ->
    Forall2 (fun '(_, votes, e) factor => py_normaliser base votes e <= factor) rounds factors ->
    py_training_error_bounded (share_wrong rows rounds) factors = true.

  (** A row on which a certificate finds the vote wrong is one that [share_wrong] counts. *)
  Definition outvoted_rows_are_counted := forall (rounds : list round) unit z label, 0 < unit ->
    (forall r, In r rounds -> (0 <= snd (fst r))%Z) ->
    outvoted (map (fun '(voter, votes, _) => (voter, unit * of_Z votes)) rounds) (z, label) ->
    (net_votes rounds z <= 0)%Z.

  Definition AdaBoost_reports_true_errors := forall T w directions base most_votes,
    boosts T base most_votes ->
    let rounds := py_AdaBoost T w directions base most_votes in
    length rounds = length directions /\ errors_are eq (equally_weighted T) base rounds.

  Definition training_error_bounded := forall T w directions base most_votes,
    boosts T base most_votes ->
    let rounds := py_AdaBoost T w directions base most_votes in
    py_training_error_bounded (py_share_wrong T rounds)
      (map (fun '(_, votes, e) => py_normaliser base votes e) rounds) = true.

  Definition training_error_bounded_means := forall T base rounds,
    py_training_error_bounded (py_share_wrong T rounds)
      (map (fun '(_, votes, e) => py_normaliser base votes e) rounds) = true <->
    share_wrong (equally_weighted T) rounds <= product (map (normaliser base) rounds).

  Definition error_falls_exponentially := forall T w directions base most_votes,
    boosts T base most_votes ->
    py_error_falls_exponentially T base (py_AdaBoost T w directions base most_votes) = true.

  Definition error_falls_exponentially_means := forall T edge rounds,
    py_error_falls_exponentially T (1 + (1 + 1) * edge) rounds = true <->
    share_wrong (equally_weighted T) rounds <=
    (1 - (1 + 1) * edge * edge) ^ length (filter (has_edge edge) rounds).
End Boosting.
