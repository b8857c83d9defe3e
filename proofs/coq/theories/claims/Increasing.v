(** Lists of rows that increase. Such a list is fixed by its members. *)

From Coq Require Export Sorted.
From Certron Require Export RowLists.

Local Open Scope Z_scope.

Notation increases := (StronglySorted Z.lt).

Definition row_list (height : Z) (rows : list Z) : Prop :=
  increases rows /\ forall i, In i rows -> 0 <= i < height.

Lemma increases_cons i rows : increases (i :: rows) <-> increases rows /\ forall j, In j rows -> i < j.
Proof.
  rewrite <- Forall_forall. split; [apply StronglySorted_inv|intros []; now constructor].
Qed.

Lemma same_members a : forall b,
  increases a -> increases b -> (forall i, In i a <-> In i b) -> a = b.
Proof.
  induction a as [|i a IH]; intros [|j b] Ha Hb H; try easy.
  - destruct (proj2 (H j) (in_eq _ _)).
  - destruct (proj1 (H i) (in_eq _ _)).
  - apply increases_cons in Ha as [Ha Hi], Hb as [Hb Hj]. assert (i = j) as <-.
    { destruct (proj1 (H i) (in_eq _ _)) as [|?%Hj], (proj2 (H j) (in_eq _ _)) as [|?%Hi]; lia. }
    f_equal. apply IH; try easy. intros k. split; intros Hk.
    + destruct (proj1 (H k) (in_cons _ _ _ Hk)); [apply Hi in Hk; lia|easy].
    + destruct (proj2 (H k) (in_cons _ _ _ Hk)); [apply Hj in Hk; lia|easy].
Qed.

Lemma increases_app a b :
  increases a -> increases b -> (forall i j, In i a -> In j b -> i < j) -> increases (a ++ b).
Proof.
  induction a as [|i a IH]; [easy|]. intros [Ha Hi]%increases_cons Hb H. apply increases_cons.
  split; [apply IH; auto using in_cons|]. intros j [|]%in_app_or; auto using in_eq.
Qed.

Lemma increases_map f rows : (forall i j, i < j -> f i < f j) -> increases rows ->
  increases (map f rows).
Proof.
  intros Hf. induction rows as [|i rows IH]; [easy|]. intros [H Hi]%increases_cons.
  apply increases_cons. split; [auto|]. intros ? (j & <- & ?)%in_map_iff. auto.
Qed.

Lemma increases_filter test rows : increases rows -> increases (filter test rows).
Proof.
  induction rows as [|i rows IH]; [easy|]. intros [H Hi]%increases_cons. cbn.
  destruct (test i); [|auto]. apply increases_cons. split; [auto|]. intros j []%filter_In. auto.
Qed.

Lemma positions_increase {A} (test : Z * A -> bool) xs :
  increases (map (fun '(i, _) => i) (filter test (enumerate xs))).
Proof.
  unfold enumerate. assert (H : increases (range (len xs))).
  { unfold range. generalize 0%nat. induction (Z.to_nat (len xs)) as [|k IH]; [constructor|].
    intros first. apply increases_cons. split; [apply IH|].
    intros ? (j & <- & ?%in_seq)%in_map_iff. lia. }
  revert H. generalize (range (len xs)). intros rows. revert xs.
  induction rows as [|i rows IH]; intros [|x xs] H; try apply SSorted_nil.
  apply increases_cons in H as [H Hi]. cbn. destruct (test (i, x)); [|auto].
  apply increases_cons. split; [auto|].
  intros ? ([j y] & <- & [?%in_combine_l _]%filter_In)%in_map_iff. auto.
Qed.

Lemma chain_iff last rows : forall first,
  forallb (fun '(a, b) => a <? b) (zip (first :: rows) (rows ++ [last])) = true <->
  first < last /\ increases rows /\ forall i, In i rows -> first < i < last.
Proof.
  induction rows as [|j rows IH]; intros first.
  - cbn. split; [now repeat constructor; try lia|lia].
  - change (forallb ?f (zip _ _)) with ((first <? j) && forallb f (zip (j :: rows) (rows ++ [last]))).
    rewrite andb_true_iff, Z.ltb_lt, IH, increases_cons. split.
    + intros (Hj & Hlast & Hrows & H). split; [lia|]. split; [now split; [|intros ? ?%H]|].
      intros i [<-|?%H]; lia.
    + intros (_ & [Hrows Hj] & H). destruct (H j (in_eq _ _)). repeat (split; [easy|]).
      intros i Hi. split; [auto|]. now apply H, in_cons.
Qed.

Lemma is_row_list_iff {oracle R n} (F : faithful oracle R n) rows :
  py_is_row_list oracle rows = true <-> row_list (len R) rows.
Proof.
  unfold py_is_row_list, row_list. rewrite chain_iff, (true_length _ _ _ F).
  pose proof (len_nonneg R). split.
  - intros (_ & ? & G). split; [easy|]. intros i ?%G. lia.
  - intros [? G]. split; [lia|]. split; [easy|]. intros i ?%G. lia.
Qed.

Lemma in_rows_within rows start height i :
  In i (py_rows_within rows start height) <-> 0 <= i < height /\ In (start + i) rows.
Proof.
  unfold py_rows_within. rewrite in_map_iff. split.
  - intros (j & <- & [? ?]%filter_In). split; [lia|]. now rewrite Zplus_minus.
  - intros []. exists (start + i). rewrite filter_In. repeat split; (easy || lia).
Qed.

Lemma rows_within_is_row_list rows start height :
  increases rows -> row_list height (py_rows_within rows start height).
Proof.
  intros H. split; [|now intros i ?%in_rows_within].
  apply increases_map; [lia|]. now apply increases_filter.
Qed.
