(** A separator separates, and a witness excludes every separator (half of Gordan's theorem). *)

From Certron Require Export Combinations.

Theorem separates_sound oracle R n w :
  faithful oracle R n -> py_separates oracle w = true -> separator R w.
Proof.
  intros F [Hw%equal_eq H%equal_eq]%andb_prop z Hz.
  rewrite (signs_at_zero F), (true_length _ _ _ F) in H by easy.
  apply (in_map (fun z => sign_of (dot w z))), (count_all 1%Z) in Hz; [|now rewrite len_map].
  by_sign (dot w z).
Qed.

Lemma witness_errs {K : ordered_ring} oracle R n m (w : list K) :
  faithful oracle R n -> py_inseparable oracle m = true ->
  exists i c, In (i, c) m /\ In (item R i) R /\ (ring_dot w (item R i) <= 0)%K.
Proof.
  intros F [Hlen [Hm Hsum]%(sums_to_zero F)]%andb_prop.
  destruct (wrong_or_positive R n w m Hm) as [(i & c & Hin & ?)|H]; [now intros ->| |].
  - exists i, c. repeat split; try easy. apply item_in, (Hm i c Hin).
  - rewrite Hsum, ring_dot_origin in H. now destruct (lt_excludes _ _ H (le_self _)).
Qed.

Theorem inseparable_sound oracle R n witness :
  faithful oracle R n -> py_inseparable oracle witness = true -> forall K, inseparable K R.
Proof.
  intros F H K w Hw. destruct (witness_errs oracle R n witness w F H) as (i & c & _ & Hz%Hw & G).
  exact (lt_excludes _ _ Hz G).
Qed.

Theorem inseparable_over_rationals R : inseparable rationals R <-> forall w, ~ separator R w.
Proof.
  split; intros H w Hw; apply (H w); intros z Hz%Hw; rewrite ?rational_scores in *;
    now apply Qcltb_iff.
Qed.

(** With an intercept, these are the paper's notions. *)
Theorem separator_of_examples T w : separator (signed_rows true T) w <-> correctly_classifiedP T w.
Proof.
  split; intros H.
  - intros e He. now apply H, (in_map signed).
  - intros z (e & <- & He)%in_map_iff. now apply H.
Qed.
