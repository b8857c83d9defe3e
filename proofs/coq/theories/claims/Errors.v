(** The listed rows are exactly those that the model gets wrong. *)

From Certron Require Import RowLists.

Theorem linear_errors_sound oracle R n w rows : faithful oracle R n ->
  py_linear_errors oracle w rows = true -> lists_exactly (fun z => dot w z <= 0) R rows.
Proof.
  intros F. unfold py_linear_errors. destruct (_ && py_is_row_list _ _) eqn:H; [|easy].
  apply andb_prop in H as [Hw%equal_eq Hrows]. intros [Hon Hoff]%andb_prop.
  apply lists_exactly_iff. intros i. split.
  - intros Hi. pose proof (proj2 (is_row_list_sound F rows Hrows) i Hi). split; [easy|].
    facts. apply Hon, Z.leb_le in Hi. rewrite (signs_at_zero F), item_map in Hi by easy.
    by_sign (dot w (item R i)).
  - intros [Hi Hwrong]. destruct (in_dec Z.eq_dec i rows) as [|Hout]; [easy|exfalso].
    pose proof (usual_off_the_list F w _ rows Hw Hrows Hoff i (conj Hi Hout)).
    by_sign (dot w (item R i)).
Qed.

Lemma outvoted_rows {A} `{Default A} (value : A -> Qc) test voters labelled tallies :
  (forall t, test t = true <-> value t <= 0) -> map value tallies = map (lead voters) labelled ->
  lists_exactly (outvoted voters) labelled
    (map (fun '(i, _) => i) (filter (fun '(_, t) => test t) (enumerate tallies))).
Proof.
  intros Htest E. apply lists_exactly_iff. intros i. unfold outvoted.
  rewrite in_positions, Htest. pose proof (f_equal len E) as L. rewrite !len_map in L.
  split; intros [Hi G]; (split; [lia|]).
  - now rewrite <- (item_map (lead voters)), <- E, item_map by lia.
  - now rewrite <- (item_map value), E, item_map by lia.
Qed.

Lemma uncombine {A B} (xs : list A) : forall ys : list B, len ys = len xs ->
  map fst (combine xs ys) = xs /\ map snd (combine xs ys) = ys.
Proof.
  induction xs as [|x xs IH]; intros [|y ys] L; try easy. rewrite !len_cons in L.
  cbn. now destruct (IH ys) as [-> ->]; [lia|].
Qed.

Theorem ensemble_errors_sound oracle R n ties voters rows : faithful oracle R n ->
  py_ensemble_errors oracle ties voters rows = true ->
  len ties = len R /\ lists_exactly (outvoted voters) (combine R ties) rows.
Proof.
  intros F. unfold py_ensemble_errors, py_ensemble_errors_found. rewrite (true_length _ _ _ F).
  destruct (_ && _) eqn:H; [|easy]. apply andb_prop in H as [L%equal_eq Hwidth].
  intros <-%equal_eq. split; [easy|].
  apply (outvoted_rows (fun t => t) (fun t => Qcleb t 0)); [intros; apply Qcleb_iff|].
  destruct (uncombine R ties L) as [HR Hties]. set (labelled := combine R ties) in *.
  clearbody labelled. subst R ties. rewrite map_id.
  match goal with |- fold_left ?step _ _ = _ =>
    enough (G : forall so_far, fold_left step voters (map so_far labelled) =
                               map (fun row => so_far row + lead voters row) labelled) end.
  { replace (py_zero _) with (map (fun _ => 0) labelled).
    - rewrite G. apply map_ext. intros. ring.
    - rewrite zero_like. clear. induction labelled; cbn; now f_equal. }
  induction voters as [|[w votes] voters IH]; intros so_far; cbn [fold_left].
  - apply map_ext. intros. rewrite lead_nil. ring.
  - apply andb_prop in Hwidth as [Hw%equal_eq Hwidth].
    rewrite (signs_at_zero F), map_map, !zip_maps, map_map, IH by easy.
    apply map_ext. intros [z l]. rewrite lead_cons. cbn [fst snd].
    destruct (py_votes_right _ _); ring.
Qed.

Theorem voted_errors_sound oracle R n ties w updates sequence votes rows : faithful oracle R n ->
  py_voted_errors oracle ties (w, updates, sequence, votes) rows = true ->
  len ties = len R /\
  lists_exactly (outvoted (voters_of w updates sequence votes)) (combine R ties) rows.
Proof.
  intros F. unfold py_voted_errors, py_voted_errors_found, py_has_width.
  rewrite (true_length _ _ _ F), (true_width _ _ _ F).
  destruct (_ && _) eqn:H; [|easy]. intros <-%equal_eq.
  apply andb_prop in H as [L [Hwidth [Hvotes Hk]%andb_prop]%andb_prop]. facts.
  split; [easy|]. apply (outvoted_rows of_Z (fun t => t <=? 0)%Z).
  - intros t. rewrite Z.leb_le. apply of_Z_le.
  - apply F; try easy; [now intros v ?%Hwidth%equal_eq|]. intros k ?%Hk. now facts.
Qed.
