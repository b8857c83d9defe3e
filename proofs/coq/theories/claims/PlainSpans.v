(** The plain answers to the overlap rule's questions are faithful, whatever the hints. *)

From Coq Require Import Qround.
From Certron Require Export PlainOracle SpanOracleSpec.

Lemma score_of_agrees t z : py_score_of t z = terms_score t z.
Proof. unfold py_score_of, terms_score. f_equal. apply map_ext. now intros []. Qed.

Lemma is_zero_outside_sound columns z :
  py_is_zero_outside columns z = true -> zero_outside columns z.
Proof.
  unfold py_is_zero_outside. intros H j Hj Hout. facts.
  assert (Hin : In (j, item z j) (enumerate z)) by now apply in_enumerate_item.
  apply H, orb_prop in Hin as [|]; now facts.
Qed.

Lemma is_orthogonal_sound normals z : py_is_orthogonal normals z = true -> normal_to normals z.
Proof.
  unfold py_is_orthogonal. intros H t Ht. facts. rewrite <- score_of_agrees. now apply equal_eq, H.
Qed.

Lemma on_other_rows (test : vec -> bool) R apart i :
  forallb (fun '(i, z) => member i apart || test z) (enumerate R) = true ->
  tied R apart i -> test (item R i) = true.
Proof.
  intros H [Hi Hout]. facts.
  assert (Hin : In (i, item R i) (enumerate R)) by now apply in_enumerate_item.
  apply H, orb_prop in Hin as [|]; now facts.
Qed.

Lemma floor_is_near a : within 2 (floor_div a 1) a.
Proof.
  unfold within, floor_div. replace (a / 1) with a by now field.
  pose proof (Qfloor_le a). pose proof (Qlt_floor a) as Hup. rewrite inject_Z_plus in Hup.
  rewrite <- of_Z_spec in *. change (inject_Z 1) with 1%Q in Hup. rewrite two. split; linear.
Qed.

Lemma by_positions {A B} `{Default A} (f : A -> B) xs :
  map f xs = map (fun i => f (item xs i)) (range (len xs)).
Proof. now rewrite <- (map_map (item xs)), items. Qed.

Theorem plain_spans_faithful R n hint : faithful_spans (plain_spans R n hint) R n.
Proof.
  split; try easy;
    cbn [plain_spans py_SpanOracle_confined py_SpanOracle_orthogonal py_SpanOracle_moments].
  - intros apart columns _ H i Hi. unfold py_plain_confined in H. rewrite !map_id in H.
    now apply is_zero_outside_sound, (on_other_rows _ R apart).
  - intros apart normals _ _ H i Hi. unfold py_plain_orthogonal in H. rewrite map_id in H.
    now apply is_orthogonal_sound, (on_other_rows _ R apart).
  - intros m axes _ _. set (A i k := floor_div (coordinate R m axes i k) 1). exists A.
    split; [|intros; apply floor_is_near]. unfold py_plain_moments, moments_of.
    set (columns := map _ axes).
    replace columns with (map (fun k => map (fun i => A i k) (range (len m))) (range (len axes))).
    + unfold py_plain_products. cbv zeta. rewrite !map_map. f_equal; apply map_ext; intros j.
      * now rewrite map_id.
      * rewrite map_map. apply map_ext. intros k. now rewrite zip_maps, map_map.
    + unfold columns. rewrite (by_positions _ axes). apply map_ext. intros k.
      rewrite (by_positions _ m). apply map_ext. intros i. unfold A, coordinate.
      destruct (item m i). now rewrite score_of_agrees.
Qed.
