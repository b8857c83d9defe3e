(** The overlap rule raises nothing, whatever the evidence, and asks only well-formed questions. *)

From Certron Require Import ClaimReturns Combinations OverlapFrame.
From Certron Require OverlapStatements.

Local Open Scope Z_scope.

Lemma fits_is_frame n frame : frame_fits n frame -> is_frame n frame = true.
Proof.
  intros H. apply forallb_forall. intros t [Ht Hj]%H. apply andb_true_intro.
  split; [now destruct t|]. apply forallb_forall. intros j ?%Hj. lia.
Qed.

Lemma eigenvalues_exceed_is_safe oracle spans gram floor :
  Oracle_keeps_promises oracle -> (forall line, In line gram -> len line = len gram) ->
  returns_eigenvalues_exceed oracle spans gram floor = true.
Proof.
  intros (R & n & F) Hgram. unfold returns_eigenvalues_exceed, demands.
  apply andb_true_intro. split; [returns|]. destruct (py_SpanOracle_root _ _ _) as [level L].
  destruct (_ && forallb _ L) eqn:H; [|easy]. cbn [negb]. apply andb_prop in H as [E H]. facts.
  assert (HL : all_of_width (len gram) L) by (intros line ?; apply equal_eq; auto). clear H.
  apply andb_true_intro. split; [unfold all_of_width in HL; returns|]. cbv zeta.
  rewrite (true_products _ _ _ F _ _ _ HL HL). apply forallb_forall. intros j Hj%in_range.
  rewrite item_map by lia. pose proof (Hgram _ (item_in gram j Hj)). clear F HL Hgram. returns.
Qed.

Lemma named_columns_are_frame oracle normals :
  forallb (fun t => py_names_columns oracle t) normals = true ->
  is_frame (py_Oracle_width oracle) normals = true.
Proof.
  intros H. apply forallb_forall. intros t Ht. facts. apply H, andb_prop in Ht as [-> Ht].
  apply forallb_forall. intros j ([k value] & <- & Hk)%in_map_iff. facts. now apply Ht in Hk.
Qed.

Theorem overlap_on_rows_returns : goal_overlap_on_rows_returns.
Proof.
  intros oracle spans start rows direction [[m axes] normals] promises _ _.
  unfold returns_overlap_on_rows, demands. cbv zeta.
  destruct (equal_spec (py_SpanOracle_length spans) (py_Oracle_length oracle)) as [Hl|]; [|easy].
  destruct (equal_spec (py_SpanOracle_width spans) (py_Oracle_width oracle)) as [Hw|]; [|easy].
  apply andb_true_intro. split; [returns|]. destruct (py_exposes _ _ _) eqn:Hrows; [|easy].
  destruct (forallb _ m); [|easy]. destruct (forallb _ normals) eqn:Hnormals; [|easy].
  assert (Hbelow : are_below (py_SpanOracle_length spans) rows = true).
  { rewrite Hl. clear - Hrows promises. unfold py_exposes in Hrows. returns. }
  unfold SpanOracle_answers_confined, SpanOracle_answers_orthogonal, demands.
  rewrite Hbelow, Hw, named_columns_are_frame by easy. now destruct (py_SpanOracle_confined _ _ _).
Qed.

Theorem overlap_on_evidence_returns : goal_overlap_on_evidence_returns.
Proof.
  intros oracle spans [[m axes] normals] promises (R' & n' & S) _.
  pose proof promises as (R & n & F). unfold returns_overlap_on_evidence, demands.
  destruct (equal_spec (py_SpanOracle_length spans) (py_Oracle_length oracle)) as [Hl|]; [|easy].
  destruct (equal_spec (py_SpanOracle_width spans) (py_Oracle_width oracle)) as [Hw|]; [|easy].
  destruct (_ <=? _); [|easy]. destruct (py_are_positive _ _) eqn:Hm; [|easy].
  destruct (py_is_triangular _ _ _) eqn:Hframe; [|easy].
  apply (triangular_fits F) in Hframe as [Haxes _].
  rewrite <- (true_width _ _ _ F), <- Hw in Haxes.
  unfold returns_pins_down, SpanOracle_answers_moments, demands. rewrite fits_is_frame by easy.
  apply andb_true_intro. split; [rewrite Hl; clear - Hm; returns|].
  destruct (true_moments _ _ _ S m axes) as (A & -> & _).
  - intros i c ?%(are_positive_sound F m Hm).
    now rewrite <- (spans_length _ _ _ S), Hl, (true_length _ _ _ F).
  - now rewrite <- (spans_width _ _ _ S).
  - apply eigenvalues_exceed_is_safe; [easy|]. intros line (j & <- & _)%in_map_iff.
    now rewrite !len_map.
Qed.

Theorem overlap_returns : goal_overlap_returns.
Proof.
  intros oracle spans rows direction balance promises S _. unfold returns_overlap, demands.
  rewrite overlap_on_rows_returns, overlap_on_evidence_returns by easy.
  now destruct (py_overlap_on_rows _ _ _ _ _ _).
Qed.

Lemma accepted_normals_fit oracle spans m axes normals :
  Oracle_keeps_promises oracle -> py_overlap_on_evidence oracle spans (m, axes, normals) = true ->
  forall t, In t normals -> forall p, In p t -> 0 <= fst p < py_Oracle_width oracle.
Proof.
  intros (R & n & F) H t Ht p Hp. unfold py_overlap_on_evidence in H. facts.
  rewrite (true_width _ _ _ F).
  destruct (triangular_fits F axes normals) as [_ Hfits]; [easy|]. now apply (Hfits t), in_map.
Qed.

Theorem overlap_fates_on_evidence_returns : goal_overlap_fates_on_evidence_returns.
Proof.
  intros oracle spans [[m axes] normals] rays fates promises S _.
  unfold returns_overlap_fates_on_evidence, demands.
  destruct (_ && py_has_width _ rays) eqn:H; [|easy]. cbn [negb]. cbv zeta.
  rewrite overlap_on_evidence_returns by easy.
  destruct (py_overlap_on_evidence _ _ _) eqn:G; [|easy].
  pose proof (accepted_normals_fit _ _ _ _ _ promises G). clear G.
  pose proof (width_nonneg _ promises). returns.
Qed.

Theorem overlap_fates_returns : goal_overlap_fates_returns.
Proof.
  intros oracle spans rows direction balance rays fates promises S _.
  unfold returns_overlap_fates, demands.
  rewrite overlap_on_rows_returns, overlap_fates_on_evidence_returns by easy.
  destruct (py_overlap_on_rows _ _ _ _ _ _); [|easy]. returns.
Qed.

Lemma are_below_firsts n (t : terms) :
  are_below n (map fst t) = true -> forall p, In p t -> 0 <= fst p < n.
Proof. unfold are_below, demands. intros H p Hp%(in_map fst). facts. apply H in Hp. lia. Qed.

Lemma frame_columns n frame :
  is_frame n frame = true -> forall t, In t frame -> forall p, In p t -> 0 <= fst p < n.
Proof.
  unfold is_frame, demands. intros H t Ht. facts. apply H, andb_prop in Ht.
  now apply are_below_firsts.
Qed.

Theorem plain_spans_answer : OverlapStatements.OverlapReturns.plain_spans_answer.
Proof.
  intros R n hint. unfold all_of_width. intros H. cbv zeta.
  split; intros given frame [Hrows Hframe]%andb_prop; cbn [plain_spans py_SpanOracle_length
    py_SpanOracle_width] in *; pose proof (frame_columns _ _ Hframe);
    [|pose proof (are_below_firsts _ _ Hrows)]; clear Hrows Hframe; returns.
Qed.
