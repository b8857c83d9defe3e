(** A unit fed by a layer of linear units is one unit, and so by induction is a whole network. *)

From Certron Require Import Lengths NetworkSpec NetworkStatements.

Notation scores layer x := (map (fun w => dot w (1 :: x)) layer).

Lemma merged_scores w layer n x :
  dot (py_merged_unit w layer n) (1 :: x) = dot w (1 :: scores layer x).
Proof.
  unfold py_merged_unit. cbv zeta. rewrite drop_one, <- (dot_comm (1 :: x)).
  match goal with |- context [fold_left ?f _ _] => set (step := f) end.
  assert (G : forall pairs start, dot (1 :: x) (fold_left step pairs start) =
    dot (1 :: x) start + Qcsum (map (fun p => fst p * dot (snd p) (1 :: x)) pairs)).
  { unfold Qcsum.
    induction pairs as [|[c v] pairs IH]; intros start; cbn [fold_left map fold_right fst snd];
      [ring|].
    rewrite IH. unfold step. rewrite add_agrees, scale_agrees, dot_plus, dot_times, (dot_comm v).
    ring. }
  assert (Z : forall cs, Qcsum (map (fun p =>
    fst p * dot (snd p) (1 :: x)) (zip cs layer)) = dot cs (scores layer x)).
  { intros cs. rewrite <- dot_agrees. unfold py_dot. f_equal. revert layer. clear.
    induction cs as [|c cs IH]; intros layer; [cbn [zip]; now rewrite !map_map|].
    destruct layer; cbn [zip map]; f_equal; apply IH. }
  rewrite G, Z, zero_agrees. cbn [dot]. rewrite dot_origin.
  destruct w; [change (item [] 0) with 0|rewrite item_zero]; cbn [tl dot]; ring.
Qed.

Lemma one_layer_scores layers n x :
  layers <> [] -> scores (py_one_layer layers n) x = outputs layers x.
Proof.
  destruct layers as [|first later]; [easy|]. intros _. unfold py_one_layer, outputs. cbv zeta.
  rewrite item_zero, drop_one. cbn [tl fold_left]. revert first.
  induction later as [|layer later IH]; intros first; [easy|]. cbn [fold_left].
  rewrite IH, map_map. f_equal. apply map_ext. intros w. apply merged_scores.
Qed.

Lemma scores_agree layer x : map (fun w => py_dot w (py_consb x)) layer = scores layer x.
Proof. apply map_ext. intros w. apply dot_agrees. Qed.

Theorem linear_network_agrees : NetworkStatements.Network.linear_network_agrees.
Proof.
  intros layers. unfold py_linear_network, outputs. cbv zeta.
  induction layers as [|layer layers IH]; intros x; [easy|]. cbn [fold_left].
  now rewrite scores_agree.
Qed.

Lemma has_width_iff n layer : py_has_width n layer = true <-> forall w, In w layer -> len w = n.
Proof. unfold py_has_width. rewrite forallb_forall. now setoid_rewrite equal_iff. Qed.

Theorem layers_fit_means : NetworkStatements.Network.layers_fit_means.
Proof.
  intros layers x. unfold py_layers_fit. cbv zeta.
  assert (E : layers <> [] <-> (0 <? len layers)%Z = true) by now destruct layers.
  rewrite E. clear E. generalize (0 <? len layers)%Z (len x).
  induction layers as [|layer layers IH]; intros some n; cbn [loop layers_fit]; [tauto|].
  rewrite <- has_width_iff.
  destruct (py_has_width _ _); cbn [negb]; [rewrite IH|]; intuition congruence.
Qed.

Theorem network_is_one_unit_means : NetworkStatements.Network.network_is_one_unit_means.
Proof.
  intros layers x result. unfold py_network_is_one_unit. now rewrite equal_iff, scores_agree.
Qed.

Theorem network_is_one_unit : NetworkStatements.Network.network_is_one_unit.
Proof.
  intros layers x [H _]%layers_fit_means. apply network_is_one_unit_means.
  now rewrite linear_network_agrees, <- (one_layer_scores layers (len x)).
Qed.

Theorem networks_separate_no_more : NetworkStatements.Network.networks_separate_no_more.
Proof.
  intros layers T Hsome H. exists (hd [] (py_one_layer layers 0)). intros e He%H.
  rewrite <- (one_layer_scores layers 0) in He by easy. unfold score, signed. rewrite dot_times.
  now destruct (py_one_layer layers 0).
Qed.

(** * Nothing raises *)

Example linear_network_is_callable : goal_linear_network_is_callable.
Proof. now exists [[[1; 1]; [0; 1]]; [[0; 1; 1]]], [1]. Qed.

Notation units_take n layer := (forall w : vec, In w layer -> len w = (n + 1)%Z).

Lemma merged_fits w layer n : (0 <= n)%Z -> units_take n layer -> len w = (len layer + 1)%Z ->
  returns_merged_unit w layer n = true /\ len (py_merged_unit w layer n) = (n + 1)%Z.
Proof. unfold py_merged_unit. returns. Qed.

Lemma one_layer_fits first later n : (0 <= n)%Z -> layers_fit n (first :: later) ->
  returns_one_layer (first :: later) n = true /\ units_take n (py_one_layer (first :: later) n).
Proof.
  intros Hn [Hfirst Hlater]. unfold returns_one_layer, py_one_layer, demands. cbv zeta.
  rewrite item_zero, drop_one. replace (has_index _ _) with true by (symmetry; clear; returns).
  cbn [tl andb]. revert first Hfirst Hlater.
  induction later as [|layer later IH]; intros first Hfirst; [easy|]. intros [Hlayer Hlater].
  cbn [loop fold_left]. rewrite (proj2 (forallb_forall _ _)) by (intros; apply merged_fits; auto).
  apply IH; [|now rewrite len_map]. intros ? (w & <- & Hw)%in_map_iff. apply merged_fits; auto.
Qed.

Theorem linear_network_returns : goal_linear_network_returns.
Proof.
  intros layers x [Hsome Hfit]%layers_fit_means. apply andb_true_intro. split.
  - clear Hsome. revert x Hfit. induction layers as [|layer layers IH]; intros x; [easy|].
    intros [Hlayer Hlater]. cbn [loop]. apply andb_true_intro.
    split; [clear - Hlayer; returns|]. apply IH. now rewrite len_map.
  - destruct layers as [|first later]; [easy|].
    destruct (one_layer_fits first later _ (len_nonneg x) Hfit) as [Hsafe Hunits].
    unfold returns_network_is_one_unit, demands. cbv zeta. rewrite Hsafe. clear - Hunits. returns.
Qed.
