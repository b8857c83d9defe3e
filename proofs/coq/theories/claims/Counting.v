(** Sums over rows, for the lower bound on errors. *)

From Certron Require Export Builtins.
Local Open Scope Z_scope.

Lemma Zsum_cons a xs : Zsum (a :: xs) = a + Zsum xs.
Proof. reflexivity. Qed.

Lemma Zsum_app xs ys : Zsum (xs ++ ys) = Zsum xs + Zsum ys.
Proof. induction xs; [easy|]. cbn [app]. rewrite !Zsum_cons. lia. Qed.

Lemma Zsum_lt {A} (f g : A -> Z) a b xs : (forall x, In x xs -> f x * a < b * g x) ->
  Zsum (map f xs) * a + len xs <= b * Zsum (map g xs).
Proof.
  induction xs as [|x xs IH]; intros H; [unfold len; cbn; lia|]. cbn [map].
  rewrite !Zsum_cons, len_cons. pose proof (H x (in_eq _ _)).
  specialize (IH (fun y Hy => H y (or_intror Hy))). lia.
Qed.

Lemma count_pos {A} `{Equal A} (a : A) xs : In a xs -> 0 < count a xs.
Proof.
  intros Ha. assert (G : In a (filter (equal a) xs)) by now rewrite filter_In, equal_iff.
  unfold count. now destruct (filter _ xs).
Qed.

Lemma count_splits {A} `{Equal A} (p : A -> bool) v xs : p v = true ->
  len (filter p xs) = count v xs + len (filter (fun x => negb (equal v x) && p x) xs).
Proof.
  intros Hv. unfold count. induction xs as [|x xs IH]; [easy|]. cbn [filter].
  destruct (equal_spec v x) as [<-|]; [rewrite Hv|destruct (p x)]; cbn [negb andb];
    rewrite ?len_cons; lia.
Qed.

(** Copies of different values are different elements. *)
Lemma counts_add_up {A} `{Equal A} (xs vs : list A) : NoDup vs -> forall p,
  (forall v, In v vs -> p v = true) -> Zsum (map (fun v => count v xs) vs) <= len (filter p xs).
Proof.
  induction 1 as [|v vs Hv _ IH]; intros p Hp; [unfold len; cbn; lia|]. cbn [map].
  rewrite Zsum_cons, (count_splits p v) by auto using in_eq. apply Z.add_le_mono_l, IH.
  intros u Hu. rewrite Hp by now right. now destruct (equal_spec v u) as [->|].
Qed.

Lemma item_in_take {A} `{Default A} (xs : list A) i j :
  0 <= i < j -> j < len xs -> In (item xs i) (take xs j).
Proof.
  intros Hi Hj. rewrite item_nth by lia. unfold take, position, len in *.
  destruct (Z.ltb_spec j 0); [lia|]. rewrite Z.min_l by lia.
  rewrite <- (firstn_skipn (Z.to_nat j) xs) at 1.
  rewrite app_nth1; [apply nth_In|]; rewrite firstn_length; lia.
Qed.

Lemma NoDup_map_on {A B} (f : A -> B) xs : NoDup xs ->
  (forall x y, In x xs -> In y xs -> f x = f y -> x = y) -> NoDup (map f xs).
Proof.
  induction 1 as [|x xs Hx _ IH]; intros H; constructor; [|auto using in_cons].
  intros (y & E & Hy)%in_map_iff. apply H in E; subst; auto using in_eq, in_cons.
Qed.

Lemma NoDup_append {A} (xs ys : list A) :
  NoDup xs -> NoDup ys -> (forall y, In y ys -> ~ In y xs) -> NoDup (xs ++ ys).
Proof.
  induction 1 as [|x xs Hx _ IH]; intros Hys H; [easy|]. constructor.
  - intros [|G%H]%in_app_or; auto using in_eq.
  - apply IH; [easy|]. intros y G%H. auto using in_cons.
Qed.
