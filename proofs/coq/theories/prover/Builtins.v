(** Facts about the prelude. *)

From Coq Require Import Qround.
From Certron Require Export Prelude.

Lemma equal_iff {A} `{Equal A} (a b : A) : equal a b = true <-> a = b.
Proof. unfold equal. now destruct (decide a b). Qed.

Lemma equal_eq {A} `{Equal A} (a b : A) : equal a b = true -> a = b.
Proof. apply equal_iff. Qed.

Lemma equal_spec {A} `{Equal A} (a b : A) : BoolSpec (a = b) (a <> b) (equal a b).
Proof. unfold equal. destruct (decide a b); now constructor. Qed.

Lemma member_iff {A} `{Equal A} (a : A) xs : member a xs = true <-> In a xs.
Proof.
  unfold member. rewrite existsb_exists. setoid_rewrite equal_iff.
  split; [now intros (x & ? & ->)|eauto].
Qed.

Lemma not_member_iff {A} `{Equal A} (a : A) xs : negb (member a xs) = true <-> ~ In a xs.
Proof. now rewrite negb_true_iff, <- member_iff, not_true_iff_false. Qed.

(** Turn the boolean facts among the hypotheses into propositions. *)
Ltac facts :=
  repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H as [? ?]
  | H : equal _ _ = true |- _ => apply equal_eq in H
  | H : member _ _ = true |- _ => apply member_iff in H
  | H : negb (member _ _) = true |- _ => apply not_member_iff in H
  | H : Qcleb _ _ = true |- _ => apply Qcleb_iff in H
  | H : Qcltb _ _ = true |- _ => apply Qcltb_iff in H
  | H : Z.leb _ _ = true |- _ => apply Z.leb_le in H
  | H : Z.ltb _ _ = true |- _ => apply Z.ltb_lt in H
  | H : forallb _ _ = true |- _ => rewrite forallb_forall in H
  end.

(** Zeros, ones and short tuples meet many a precondition. *)
Ltac small_values :=
  lazymatch goal with
  | |- exists _, _ =>
      first [exists default; small_values
            |first [exists 1|exists 1%Z|exists [1]|exists true]; small_values]
  | _ => now vm_compute
  end.
Ltac by_defaults := red; lazymatch goal with |- exists _, _ => small_values end.

Lemma least_spec xs : xs <> [] -> In (least xs) xs /\ forall x, In x xs -> least xs <= x.
Proof.
  induction xs as [|a [|b xs] IH]; [easy| |]; intros _.
  - split; [now left|]. intros x [<-|[]]. apply Qcle_refl.
  - destruct IH as [Hin Hle]; [easy|].
    change (least (a :: b :: xs)) with (let y := least (b :: xs) in if Qcleb a y then a else y).
    cbv zeta. destruct (Qcleb_spec a (least (b :: xs))); split; auto using in_eq, in_cons;
      (intros x [<-|Hx]; [|apply Hle in Hx]; linear).
Qed.

Lemma greatest_spec xs x : In x xs -> x <= greatest xs.
Proof.
  induction xs as [|a [|b xs] IH]; [easy|intros [<-|[]]; apply Qcle_refl|].
  change (greatest (a :: b :: xs)) with (let y := greatest (b :: xs) in if Qcleb y a then a else y).
  cbv zeta. destruct (Qcleb_spec (greatest (b :: xs)) a);
    (intros [<-|Hx]; [|apply IH in Hx]; linear).
Qed.

Lemma least_by_spec {A} `{Default A} (key : A -> Qc) xs :
  xs <> [] -> In (least_by key xs) xs /\ forall x, In x xs -> key (least_by key xs) <= key x.
Proof.
  induction xs as [|a [|b xs] IH]; [easy| |]; intros _.
  - split; [now left|]. intros x [<-|[]]. apply Qcle_refl.
  - destruct IH as [Hin Hle]; [easy|]. set (y := least_by key (b :: xs)) in *.
    change (least_by key (a :: b :: xs)) with (if Qcleb (key a) (key y) then a else y).
    destruct (Qcleb_spec (key a) (key y)); split; auto using in_eq, in_cons;
      (intros x [<-|Hx]; [|apply Hle in Hx]; linear).
Qed.

Lemma greatest_by_spec {A} `{Default A} (key : A -> Qc) xs :
  xs <> [] -> In (greatest_by key xs) xs /\ forall x, In x xs -> key x <= key (greatest_by key xs).
Proof.
  intros [Hin Hle]%(least_by_spec (fun x => - key x)). split; [easy|].
  intros x Hx%Hle. unfold greatest_by. linear.
Qed.

Lemma Qcpow_nonneg a k : (0 <= k)%Z -> Qcpow a k = a ^ Z.to_nat k.
Proof. intros. unfold Qcpow. destruct (Z.ltb_spec k 0); f_equal; lia. Qed.

Lemma floor_div_spec a b k : 0 < b -> b * of_Z k <= a -> (k <= floor_div a b)%Z.
Proof.
  intros Hb H. rewrite <- (Qfloor_Z k). apply Qfloor_resp_le. rewrite <- of_Z_spec.
  assert (E : b * (a / b) = a) by (field; intro; linear).
  change (of_Z k <= a / b). revert E. generalize (a / b). intros. nonlinear.
Qed.

Lemma numerator_spec q : of_Z (numerator q) = q * of_Z (denominator q).
Proof.
  apply (lift_eq (of_Z_spec _) (lift_mult (Qeq_refl q) (of_Z_spec _))).
  unfold numerator, denominator, Qeq. cbn. lia.
Qed.

Lemma numerator_pos q : 0 < q -> (0 < numerator q)%Z.
Proof. unfold Qclt, Qlt, numerator. change (this 0) with 0%Q. cbn. lia. Qed.

Lemma range_length n : length (range n) = Z.to_nat n.
Proof. unfold range. now rewrite map_length, seq_length. Qed.

Lemma in_range n i : In i (range n) <-> (0 <= i < n)%Z.
Proof.
  unfold range. rewrite in_map_iff. setoid_rewrite in_seq.
  split; [intros (k & ? & ?)|exists (Z.to_nat i)]; lia.
Qed.

Lemma item_nth {A} `{Default A} (xs : list A) i :
  (0 <= i < len xs)%Z -> item xs i = nth (Z.to_nat i) xs default.
Proof. intros. unfold item, position. destruct (Z.ltb_spec i 0); f_equal; lia. Qed.

Lemma item_in {A} `{Default A} (xs : list A) i : (0 <= i < len xs)%Z -> In (item xs i) xs.
Proof. intros Hi. rewrite item_nth by easy. apply nth_In. unfold len in Hi. lia. Qed.

Lemma index_of_spec {A} `{Equal A, Default A} (a : A) xs :
  In a xs -> (0 <= index_of a xs < len xs)%Z /\ item xs (index_of a xs) = a.
Proof.
  intros Hin.
  enough ((0 <= index_of a xs < len xs)%Z /\ nth (Z.to_nat (index_of a xs)) xs default = a)
    by now rewrite item_nth.
  induction xs as [|x xs IH]; [easy|]. cbn [index_of]. rewrite len_cons.
  destruct (equal_spec a x); [unfold len; split; [lia|easy]|].
  destruct Hin as [E|[Hi E]%IH]; [congruence|]. split; [lia|].
  now replace (Z.to_nat (1 + index_of a xs)) with (S (Z.to_nat (index_of a xs))) by lia.
Qed.

Lemma item_map {A B} `{Default A, Default B} (f : A -> B) xs i :
  (0 <= i < len xs)%Z -> item (map f xs) i = f (item xs i).
Proof.
  intros Hi. rewrite !item_nth; unfold len in *; rewrite ?map_length; try easy.
  rewrite (nth_indep _ _ (f default)) by (rewrite map_length; lia). apply map_nth.
Qed.

Lemma item_range n i : (0 <= i < n)%Z -> item (range n) i = i.
Proof.
  intros. rewrite item_nth by (unfold len; rewrite range_length; lia). unfold range.
  change default with (Z.of_nat 0). rewrite map_nth, seq_nth; lia.
Qed.

Lemma drop_one {A} (xs : list A) : drop xs 1 = tl xs.
Proof.
  destruct xs as [|x xs]; [easy|]. unfold drop.
  now replace (position (x :: xs) 1) with 1%nat
    by (unfold position, len; cbn [length Z.ltb Z.compare]; lia).
Qed.

Lemma item_zero {A} `{Default A} (x : A) xs : item (x :: xs) 0 = x.
Proof. now rewrite item_nth by (unfold len; cbn [length]; lia). Qed.

Lemma in_enumerate {A} (xs : list A) i x :
  In (i, x) (enumerate xs) <-> exists k, i = Z.of_nat k /\ nth_error xs k = Some x.
Proof.
  unfold enumerate, range, len. rewrite Nat2Z.id.
  enough (G : forall s, In (i, x) (combine (map Z.of_nat (seq s (length xs))) xs) <->
    exists k, i = Z.of_nat (s + k) /\ nth_error xs k = Some x) by apply (G 0%nat).
  induction xs as [|y xs IH]; intros s; cbn [length seq map combine In].
  - split; [easy|]. now intros ([|k] & ? & ?).
  - rewrite IH. split.
    + intros [[= <- <-]|(k & ? & ?)]; [exists 0%nat|exists (S k)]; split; (easy || lia).
    + intros ([|k] & -> & E); [left; injection E as ->; f_equal; lia|].
      right. exists k. split; [lia|easy].
Qed.

Lemma in_enumerate_item {A} `{Default A} (xs : list A) i x :
  In (i, x) (enumerate xs) <-> (0 <= i < len xs)%Z /\ item xs i = x.
Proof.
  rewrite in_enumerate. split.
  - intros (k & -> & Hk). assert (k < length xs)%nat by (apply nth_error_Some; congruence).
    rewrite item_nth, Nat2Z.id; unfold len; auto using nth_error_nth with zarith.
  - intros [Hi <-]. exists (Z.to_nat i). rewrite item_nth by easy. unfold len in Hi.
    split; [|apply nth_error_nth']; lia.
Qed.

Lemma in_item {A} `{Default A} (xs : list A) x :
  In x xs -> exists i, (0 <= i < len xs)%Z /\ item xs i = x.
Proof.
  intros [k Hk]%In_nth_error. exists (Z.of_nat k). apply in_enumerate_item, in_enumerate. eauto.
Qed.

Lemma len_range n : (0 <= n)%Z -> len (range n) = n.
Proof. unfold len. rewrite range_length. lia. Qed.

Lemma len_nonneg {A} (xs : list A) : (0 <= len xs)%Z.
Proof. apply Nat2Z.is_nonneg. Qed.

Lemma items {A} `{Default A} (xs : list A) : map (item xs) (range (len xs)) = xs.
Proof.
  assert (L : length (map (item xs) (range (len xs))) = length xs)
    by (rewrite map_length, range_length; apply Nat2Z.id).
  apply (nth_ext _ _ default default L). intros k Hk.
  assert (0 <= Z.of_nat k < len xs)%Z by (unfold len; lia).
  rewrite <- (Nat2Z.id k), <- !item_nth, item_map, item_range;
    now rewrite ?len_map, ?len_range by apply len_nonneg.
Qed.

Lemma zip_maps {A B C} `{Default B, Default C} (f : A -> B) (g : A -> C) xs :
  zip (map f xs) (map g xs) = map (fun x => (f x, g x)) xs.
Proof. induction xs; cbn; now f_equal. Qed.

Lemma zip_combine {A B} `{Default A, Default B} (xs : list A) :
  forall ys : list B, len xs = len ys -> zip xs ys = combine xs ys.
Proof.
  induction xs as [|x xs IH]; intros [|y ys] L; try easy.
  rewrite !len_cons in L. cbn. rewrite IH; [easy|lia].
Qed.

(** How [x for x, _ in pairs] and [y for _, y in pairs] are translated. *)
Lemma firsts {A B} (pairs : list (A * B)) : map (fun '(x, _) => x) pairs = map fst pairs.
Proof. apply map_ext. now intros []. Qed.

Lemma seconds {A B} (pairs : list (A * B)) : map (fun '(_, y) => y) pairs = map snd pairs.
Proof. apply map_ext. now intros []. Qed.

Lemma numerator_of_Z n : numerator (of_Z n) = n.
Proof. unfold numerator, of_Z, Q2Qc, this. rewrite Qred_identity; [easy|apply Z.gcd_1_r]. Qed.

Lemma count_cons {A} `{Equal A} (a x : A) xs :
  count a (x :: xs) = ((if equal a x then 1 else 0) + count a xs)%Z.
Proof. unfold count. cbn [filter]. destruct (equal a x); rewrite ?len_cons; lia. Qed.

Lemma count_all {A} `{Equal A} (a : A) xs : count a xs = len xs -> forall x, In x xs -> x = a.
Proof.
  assert (L : forall xs, (count a xs <= len xs)%Z).
  { intros ys. induction ys as [|y ys]; [easy|]. rewrite count_cons, len_cons.
    destruct (equal a y); lia. }
  induction xs as [|y xs IH]; [easy|]. rewrite count_cons, len_cons. specialize (L xs).
  destruct (equal_spec a y); [|lia]. intros E x [<-|Hx]; [easy|]. apply IH; [lia|easy].
Qed.

(** What a loop of [counts[x] += n] adds up to. *)
Lemma add_counts {A} `{Equal A} n (key : A) xs : forall counts,
  fold_left (fun counts x => add_count counts x n) xs counts key =
  (counts key + n * count key xs)%Z.
Proof.
  induction xs as [|x xs IH]; intros counts; [change (count key []) with 0%Z; cbn; lia|].
  cbn [fold_left]. rewrite IH, count_cons. unfold add_count. destruct (equal key x); lia.
Qed.

Lemma Forall2_in_left {A B} (P : A -> B -> Prop) xs ys x :
  Forall2 P xs ys -> In x xs -> exists y, In y ys /\ P x y.
Proof. induction 1 as [|? ? ? ? ? _ IH]; [easy|]. intros [<-|(? & ? & ?)%IH]; cbn; eauto. Qed.

Lemma Forall2_in_right {A B} (P : A -> B -> Prop) xs ys y :
  Forall2 P xs ys -> In y ys -> exists x, In x xs /\ P x y.
Proof. induction 1 as [|? ? ? ? ? _ IH]; [easy|]. intros [<-|(? & ? & ?)%IH]; cbn; eauto. Qed.
