(** A separator separates, and a witness excludes every separator (half of Gordan's theorem). *)

From Certron Require Export Combinations.

Theorem separates_sound R w : py_separates R w = true -> separator R w.
Proof.
  unfold py_separates. intros [_ H]%andb_prop z Hz. facts. apply H in Hz. facts.
  now rewrite <- dot_agrees.
Qed.

Lemma wrong_or_positive R w m : positive_on R m -> m <> [] ->
  (exists i c, In (i, c) m /\ dot w (item R i) <= 0) \/ 0 < weighted R w m.
Proof.
  induction m as [|[i c] m IH]; [easy|]. intros (_ & Hc & Hm)%positive_on_cons _.
  destruct (Qclt_le_dec 0 (dot w (item R i))); [|eauto 6 using in_eq].
  destruct m as [|p m]; [right; cbn; nonlinear|].
  destruct IH as [(j & d & ? & ?)|IH]; try easy; [eauto 6 using in_cons|].
  right. remember (p :: m). cbn. nonlinear.
Qed.

Lemma witness_errs n R m w : py_is_witness n R m = true ->
  exists i c, In (i, c) m /\ In (item R i) R /\ dot w (item R i) <= 0.
Proof.
  intros [Hlen [Hm Hsum]%sums_to_sound]%andb_prop.
  destruct (wrong_or_positive R w m Hm) as [(i & c & Hin & ?)|H]; [now intros ->| |].
  - exists i, c. repeat split; try easy. apply item_in, (Hm i c Hin).
  - now rewrite Hsum, zero_agrees, dot_origin in H.
Qed.

Theorem inseparable_sound n R m : py_inseparable n R m = true -> inseparable R.
Proof.
  intros [_ H]%andb_prop w Hw. destruct (witness_errs n R m w H) as (i & c & _ & Hz%Hw & ?). linear.
Qed.

(** With an intercept, these are the paper's notions. *)
Theorem separator_of_examples T w : separator (signed_rows true T) w <-> correctly_classifiedP T w.
Proof.
  split; intros H.
  - intros e He. now apply H, (in_map signed).
  - intros z (e & <- & He)%in_map_iff. now apply H.
Qed.
