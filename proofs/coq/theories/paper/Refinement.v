(** Part I of the paper's proof: all the layers stop together, with the same mistakes. *)

From Certron Require Export Soundness.

Lemma sum_class_app w M N : sum_class w (M ++ N) = sum_class (sum_class w M) N.
Proof. revert w. induction M; cbn; auto. Qed.

Lemma MCE_clean E T w : pass T w = [] -> MCE E T w = [].
Proof. intros H. induction E; cbn; [easy|]. now rewrite H. Qed.

Lemma MCE_add E F T : forall w, MCE (E + F) T w = MCE E T w ++ MCE F T (sum_class w (MCE E T w)).
Proof.
  induction E as [|E IH]; intros w; cbn; [easy|]. now rewrite IH, sum_class_app, app_assoc.
Qed.

Theorem perceptron_refines E T : forall w, perceptron E T w = option_map snd (perceptron_MCE E T w).
Proof.
  induction E as [|E IH]; intros w; cbn; [easy|]. rewrite inner_refines.
  destruct (inner_perceptron_MCE T w) as [[M w']|]; cbn; [|easy].
  rewrite IH. now destruct (perceptron_MCE E T w').
Qed.

Theorem perceptron_MCE_result E T : forall w r,
  perceptron_MCE E T w = Some r -> r = (MCE E T w, sum_class w (MCE E T w)).
Proof.
  induction E as [|E IH]; intros w r; cbn; [easy|]. unfold inner_perceptron_MCE.
  destruct (pass T w) as [|e M] eqn:H.
  - intros [= <-]. now rewrite MCE_clean.
  - rewrite sum_class_app. destruct (perceptron_MCE E T _) eqn:G; [|easy].
    apply IH in G as ->. now intros [= <-].
Qed.

Theorem MCE_settles E F T : forall w, (E < F)%nat ->
  correctly_classifiedP T (sum_class w (MCE E T w)) ->
  perceptron_MCE F T w = Some (MCE E T w, sum_class w (MCE E T w)).
Proof.
  revert F. induction E as [|E IH]; intros [|F] w HF H; try lia; cbn [perceptron_MCE].
  - now rewrite (proj2 (certifier_sound T w) H).
  - unfold inner_perceptron_MCE. destruct (pass T w) as [|e M] eqn:G; [now rewrite MCE_clean|].
    cbn [MCE] in *. rewrite G, sum_class_app in *. now rewrite IH by (easy || lia).
Qed.

(** The averaged and the voted perceptron are both read off the history. *)
Theorem history_stops E T : forall w, history E T w = None <-> perceptron_MCE E T w = None.
Proof.
  induction E as [|E IH]; intros w; cbn; [easy|].
  destruct (inner_perceptron_MCE T w) as [[M w']|]; [|easy]. specialize (IH w').
  destruct (history E T w'), (perceptron_MCE E T w'); cbn; intuition discriminate.
Qed.
