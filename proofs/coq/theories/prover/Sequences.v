(** Rules for the lengths, items, prefixes and sums of lists, in the form that Refuting.v
    applies. *)

From Certron Require Export Returning.

Local Open Scope Z_scope.

(** * Lengths *)

Lemma len_nil {A} : len (@nil A) = 0.
Proof. reflexivity. Qed.

Lemma len_of_range n : len (range n) = Z.max 0 n.
Proof. exact (range_yields n I). Qed.

Lemma len_enumerate {A} (xs : list A) : len (enumerate xs) = len xs.
Proof. exact (enumerate_yields xs I). Qed.

Lemma len_zip {A B} `{Default A, Default B} (xs : list A) (ys : list B) :
  len (zip xs ys) = Z.max (len xs) (len ys).
Proof. exact (zip_yields xs ys I). Qed.

Lemma len_combine {A B} (xs : list A) (ys : list B) : len (combine xs ys) = Z.min (len xs) (len ys).
Proof. unfold len. rewrite combine_length. lia. Qed.

Lemma len_repeat {A} (x : A) n : len (repeat x (Z.to_nat n)) = Z.max 0 n.
Proof. unfold len. rewrite repeat_length. lia. Qed.

Lemma len_take {A} (xs : list A) i : 0 <= i <= len xs -> len (take xs i) = i.
Proof. intros. destruct (take_yields xs i) as [-> _]; lia. Qed.

Lemma len_drop {A} (xs : list A) i : 0 <= i <= len xs -> len (drop xs i) = len xs - i.
Proof. intros. destruct (drop_yields xs i) as [-> _]; lia. Qed.

Lemma len_take_cases {A} (xs : list A) i :
  0 <= i /\ len (take xs i) = Z.min i (len xs) \/ i < 0 /\ len (take xs i) = Z.max 0 (len xs + i).
Proof. unfold take, position, len. rewrite firstn_length. destruct (Z.ltb_spec i 0); lia. Qed.

Lemma len_drop_cases {A} (xs : list A) i :
  0 <= i /\ len (drop xs i) = Z.max 0 (len xs - i) \/ i < 0 /\ len (drop xs i) = Z.min (- i) (len
    xs).
Proof. unfold drop, position, len. rewrite skipn_length. destruct (Z.ltb_spec i 0); lia. Qed.

Lemma len_filter {A} p (xs : list A) : len (filter p xs) <= len xs.
Proof. induction xs as [|x xs]; cbn [filter]; [easy|]. destruct (p x); rewrite ?len_cons; lia. Qed.

Lemma filter_empty_or_not {A} p (xs : list A) :
  len (filter p xs) = 0 /\ existsb p xs = false \/ 0 < len (filter p xs) /\ existsb p xs = true.
Proof.
  induction xs as [|x xs IH]; cbn [filter existsb]; [now left|].
  destruct (p x); [right|easy]. rewrite len_cons. split; [lia|easy].
Qed.

Lemma empty_or_not {A} `{Default A} (xs : list A) : xs = [] \/ In (item xs 0) xs.
Proof. destruct xs; [now left|right]. rewrite item_zero. now left. Qed.

(** * Items *)

Section Items.
  Context {A : Type} {dA : Default A}.
  Implicit Types xs ys : list A.

  Lemma item_from_end xs i : - len xs <= i < 0 -> item xs i = item xs (len xs + i).
  Proof.
    intros. rewrite (item_nth xs (len xs + i)) by lia. unfold item, position.
    now destruct (Z.ltb_spec i 0); [|lia].
  Qed.

  Lemma item_app xs ys i : 0 <= i < len xs + len ys ->
    item (xs ++ ys) i = if i <? len xs then item xs i else item ys (i - len xs).
  Proof.
    intros. destruct (Z.ltb_spec i (len xs)); rewrite !item_nth by (rewrite ?len_app; lia);
      unfold len in *; [apply app_nth1|rewrite app_nth2; f_equal]; lia.
  Qed.

  Lemma item_cons x xs i : 0 <= i <= len xs ->
    item (x :: xs) i = if i <? 1 then x else item xs (i - 1).
  Proof.
    intros. rewrite (item_app [x] xs); change (len [x]) with 1; [|lia].
    destruct (Z.ltb_spec i 1); [|easy]. now replace i with 0 by lia.
  Qed.

  Lemma take_drop xs k : take xs k ++ drop xs k = xs.
  Proof. apply firstn_skipn. Qed.

  Lemma item_take xs k i : 0 <= i < len (take xs k) -> item (take xs k) i = item xs i.
  Proof.
    intros. rewrite <- (take_drop xs k) at 2. pose proof (len_nonneg (drop xs k)).
    rewrite item_app by lia. now destruct (Z.ltb_spec i (len (take xs k))); [|lia].
  Qed.

  Lemma item_drop xs k i : 0 <= k /\ 0 <= i < len xs - k -> item (drop xs k) i = item xs (k + i).
  Proof.
    intros. rewrite <- (take_drop xs k) at 2. rewrite item_app; rewrite len_take, ?len_drop;
      try lia.
    destruct (Z.ltb_spec (k + i) k); f_equal; lia.
  Qed.

  Lemma item_repeat x n i : 0 <= i < n -> item (repeat x (Z.to_nat n)) i = x :> A.
  Proof. intros. apply (repeat_spec (Z.to_nat n)), item_in. rewrite len_repeat. lia. Qed.

  Lemma same_items xs ys :
    len xs = len ys -> (forall i, 0 <= i < len xs -> item xs i = item ys i) -> xs = ys.
  Proof.
    intros L H. rewrite <- (items xs), <- (items ys), <- L. apply map_ext_in.
    now intros i ?%in_range%H.
  Qed.

  Lemma take_none xs k : k = 0 -> take xs k = [].
  Proof. intros ->. now destruct xs. Qed.

  Lemma drop_none xs k : k = 0 -> drop xs k = xs.
  Proof. intros ->. now destruct xs. Qed.

  Lemma take_all xs k : len xs <= k -> take xs k = xs.
  Proof. intros. apply firstn_all2. unfold position, len in *. destruct (Z.ltb_spec k 0); lia. Qed.

  Lemma drop_all xs k : len xs <= k -> drop xs k = [].
  Proof. intros. apply skipn_all2. unfold position, len in *. destruct (Z.ltb_spec k 0); lia. Qed.

  Lemma take_next xs k : 0 <= k < len xs -> take xs (k + 1) = take xs k ++ [item xs k].
  Proof.
    intros. apply same_items; [rewrite len_app, !len_take by lia; reflexivity|].
    intros i Hi. rewrite item_take by easy. rewrite len_take in Hi by lia.
    rewrite item_app; rewrite len_take; change (len [item xs k]) with 1; try lia.
    destruct (Z.ltb_spec i k); [now rewrite item_take by (rewrite len_take; lia)|].
    replace i with k by lia. now rewrite Z.sub_diag.
  Qed.

  Lemma drop_first xs k : 0 <= k < len xs -> drop xs k = item xs k :: drop xs (k + 1).
  Proof.
    intros Hk. apply (app_inv_head (take xs k)). rewrite take_drop.
    rewrite <- (take_drop xs (k + 1)) at 1. now rewrite take_next, <- app_assoc.
  Qed.

  Lemma slice_between xs i j : 0 <= i <= j /\ j <= len xs ->
    skipn (position xs i) (take xs j) = drop (take xs j) i.
  Proof.
    intros. unfold drop, position. rewrite len_take by lia. destruct (Z.ltb_spec i 0); f_equal; lia.
  Qed.

  Lemma item_set xs k x i : 0 <= k < len xs /\ 0 <= i < len xs ->
    item (set_item xs k x) i = if i =? k then x else item xs i.
  Proof.
    intros. unfold set_item. rewrite drop_first by easy. cbn [tl].
    rewrite item_app; rewrite ?len_cons, len_take, ?len_drop; try lia.
    destruct (Z.ltb_spec i k), (Z.eqb_spec i k); try lia.
    - apply item_take. rewrite len_take; lia.
    - subst. now rewrite Z.sub_diag, item_zero.
    - rewrite item_cons by (rewrite len_drop; lia). destruct (Z.ltb_spec (i - k) 1); [lia|].
      rewrite item_drop; f_equal; lia.
  Qed.

  Lemma in_set_item xs k x y : In y (set_item xs k x) -> y = x \/ In y xs.
  Proof.
    unfold set_item. rewrite <- (take_drop xs k) at 3. rewrite !in_app_iff.
    destruct (drop xs k); cbn; intuition.
  Qed.
End Items.

Lemma item_combine {A B} `{Default A, Default B} (d : Default (A * B)) (xs : list A) (ys :
  list B) i :
  0 <= i < len xs /\ i < len ys -> item (combine xs ys) i = (item xs i, item ys i).
Proof.
  intros Hi. rewrite !item_nth by (rewrite ?len_combine; lia). unfold len in Hi.
  assert (L : (Z.to_nat i < length xs /\ Z.to_nat i < length ys)%nat) by lia. clear Hi.
  revert xs ys L. induction (Z.to_nat i) as [|k IH]; intros [|x xs] [|y ys] L; cbn in *;
    try (easy || lia). apply IH. lia.
Qed.

Lemma item_enumerate {A} `{Default A} (d : Default (Z * A)) (xs : list A) i :
  0 <= i < len xs -> item (enumerate xs) i = (i, item xs i).
Proof.
  intros. unfold enumerate. rewrite (item_combine d), item_range; rewrite ?len_range; easy || lia.
Qed.

Lemma range_none n : n <= 0 -> range n = [].
Proof. unfold range. now destruct n. Qed.

Lemma range_next n : 0 <= n -> range (n + 1) = range n ++ [n].
Proof.
  intros. unfold range. replace (Z.to_nat (n + 1)) with (S (Z.to_nat n)) by lia.
  rewrite seq_S, map_app. cbn. repeat f_equal. lia.
Qed.

Lemma combine_next {A B} (xs : list A) x (ys : list B) y :
  len xs = len ys -> combine (xs ++ [x]) (ys ++ [y]) = combine xs ys ++ [(x, y)].
Proof.
  revert ys. induction xs as [|a xs IH]; intros [|b ys] L; try easy.
  rewrite !len_cons in L. cbn. rewrite IH; [easy|lia].
Qed.

Lemma enumerate_next {A} (xs : list A) x : enumerate (xs ++ [x]) = enumerate xs ++ [(len xs, x)].
Proof.
  unfold enumerate. rewrite len_app. change (len [x]) with 1.
  rewrite range_next, combine_next; auto using len_nonneg, len_range.
Qed.

(** * Sums, and other walks along a list *)

Lemma Qcsum_of_app xs ys : Qcsum (xs ++ ys) = (Qcsum xs + Qcsum ys)%Qc.
Proof. unfold Qcsum. induction xs as [|x xs IH]; cbn; rewrite ?IH; ring. Qed.

Lemma Zsum_of_app xs ys : Zsum (xs ++ ys) = Zsum xs + Zsum ys.
Proof. unfold Zsum. induction xs; cbn; lia. Qed.

Lemma Qcsum_bounds_terms xs : forallb (Qcleb 0) xs = true ->
  (0 <= Qcsum xs)%Qc /\ forall x, In x xs -> (x <= Qcsum xs)%Qc.
Proof.
  induction xs as [|a xs IH]; [easy|]. intros [Ha%Qcleb_iff [Hsum H]%IH]%andb_prop.
  change (Qcsum (a :: xs)) with (a + Qcsum xs)%Qc. split; [|intros x [<-|Hx%H]]; linear.
Qed.

Lemma Zsum_bounds_terms xs : forallb (Z.leb 0) xs = true ->
  0 <= Zsum xs /\ forall x, In x xs -> x <= Zsum xs.
Proof.
  induction xs as [|a xs IH]; [easy|]. intros [Ha%Z.leb_le [Hsum H]%IH]%andb_prop.
  change (Zsum (a :: xs)) with (a + Zsum xs). split; [|intros x [<-|Hx%H]]; lia.
Qed.

Lemma greatest_in xs : xs <> [] -> In (greatest xs) xs.
Proof.
  induction xs as [|a [|b xs] IH]; [easy|now left|]. intros _.
  change (greatest (a :: b :: xs)) with (let y := greatest (b :: xs) in if Qcleb y a then a else y).
  cbv zeta. destruct (Qcleb _ a); [now left|right; now apply IH].
Qed.

Lemma least_bounds xs : 0 < len xs -> In (least xs) xs /\ forall x, In x xs -> (least xs <= x)%Qc.
Proof. intros. apply least_spec. now destruct xs. Qed.

Lemma greatest_bounds xs :
  0 < len xs -> In (greatest xs) xs /\ forall x, In x xs -> (x <= greatest xs)%Qc.
Proof. split; [apply greatest_in; now destruct xs|apply greatest_spec]. Qed.

Lemma least_by_bounds {A} `{Default A} key (xs : list A) : 0 < len xs ->
  In (least_by key xs) xs /\ forall x, In x xs -> (key (least_by key xs) <= key x)%Qc.
Proof. intros. apply least_by_spec. now destruct xs. Qed.

Lemma index_cases {A} `{Equal A, Default A} (x : A) xs :
  member x xs = false \/ 0 <= index_of x xs < len xs /\ item xs (index_of x xs) = x.
Proof. destruct (member x xs) eqn:E; [right; now apply index_of_spec, member_iff|now left]. Qed.

(** One turn of a loop over [range n] that does not look at its index. *)
Lemma loop_turn {S R} (body : S -> Z -> (S -> R) -> R) after n s :
  (forall i, (fun s => body s i) = (fun s => body s 0)) -> 0 < n ->
  loop body after (range n) s = body s 0 (loop body after (range (n - 1))).
Proof.
  intros Hbody Hn.
  assert (E : forall xs ys, length xs = length ys -> loop body after xs = loop body after ys).
  { induction xs as [|x xs IH]; intros [|y ys] [=]; [easy|].
    change ((fun s => (fun s => body s x) s (loop body after xs))
            = (fun s => (fun s => body s y) s (loop body after ys))).
    rewrite (IH ys) by easy.
    exact (f_equal (fun f s => f s (loop body after ys)) (eq_trans (Hbody x) (eq_sym (Hbody y)))). }
  rewrite (E (range n) (0 :: range (n - 1))); [easy|]. cbn [length]. rewrite !range_length. lia.
Qed.

(** A claim about sums over indices holds if it holds of no terms, and each further term
    keeps it. *)
Lemma term_by_term n (P : list Z -> bool) : P [] = true ->
  (forall i rest, 0 <= i < n -> P rest = true -> P (i :: rest) = true) -> P (range n) = true.
Proof.
  intros Hnil Hcons. generalize (fun i => proj1 (in_range n i)).
  induction (range n); cbn [In]; auto.
Qed.

Lemma as_items {A} `{Default A} (xs : list A) n : len xs = n -> xs = map (item xs) (range n).
Proof. intros <-. symmetry. apply items. Qed.

(** * Tests on all the items *)

Lemma existsb_none {A} p (xs : list A) : existsb p xs = false -> forall x, In x xs -> p x = false.
Proof.
  intros H x Hx. apply not_true_is_false. intro. enough (existsb p xs = true) by congruence.
  apply existsb_exists. eauto.
Qed.

Lemma forallb_fails {A} p (xs : list A) : forallb p xs = false -> exists x, In x xs /\ p x = false.
Proof.
  induction xs as [|x xs IH]; [easy|]. cbn. destruct (p x) eqn:E; [intros (y & ? & ?)%IH|]; eauto.
Qed.

Section All.
  Context {A : Type} (P : A -> Prop).

  Lemma all_map {B} (f : B -> A) xs :
    (forall y, In y (map f xs) -> P y) -> forall x, In x xs -> P (f x).
  Proof. auto using in_map. Qed.

  Lemma all_flat_map {B} (f : B -> list A) xs :
    (forall y, In y (flat_map f xs) -> P y) -> forall x, In x xs -> forall y, In y (f x) -> P y.
  Proof. intros H x ? y ?. apply H, in_flat_map. eauto. Qed.

  Lemma all_filter p xs :
    (forall x, In x (filter p xs) -> P x) -> forall x, In x xs -> p x = false \/ P x.
  Proof. intros H x Hx. destruct (p x) eqn:E; [right; now apply H, filter_In|now left]. Qed.

  Lemma all_items `{Default A} xs :
    (forall x, In x xs -> P x) -> forall i, 0 <= i < len xs -> P (item xs i).
  Proof. auto using item_in. Qed.
End All.

Lemma lists_differ {A} `{Default A, Equal A} (xs ys : list A) : xs <> ys ->
  len xs <> len ys \/
  len xs = len ys /\ exists i, 0 <= i < len xs /\ equal (item xs i) (item ys i) = false.
Proof.
  intros N. destruct (Z.eq_dec (len xs) (len ys)) as [L|]; [right; split; [easy|]|now left].
  destruct (forallb (fun i => equal (item xs i) (item ys i)) (range (len xs))) eqn:E.
  - destruct N. apply same_items; [easy|]. facts. now intros i ?%in_range%E%equal_eq.
  - apply forallb_fails in E as (i & ?%in_range & ?). eauto.
Qed.
