(** Removing one column: each new row is a mixture of old ones, and a solution extends back. *)

From Certron Require Export PlainOracle.

Notation inequality := (vec * vec)%type.

Definition solves (w : vec) (system : list inequality) : Prop :=
  forall row, In row system -> 0 < dot w (fst row).

(** Each row has k columns, and m multipliers. *)
Definition shaped (k m : nat) (system : list inequality) : Prop :=
  forall row, In row system -> length (fst row) = k /\ length (snd row) = m.

Lemma without_repeats_spec system : incl (py_without_repeats system) system /\
  incl (map fst system) (map fst (py_without_repeats system)).
Proof.
  unfold py_without_repeats. cbv zeta.
  match goal with |- context [fold_left ?step system ?start] =>
    enough (H : let '(seen, firsts) := fold_left step system start in
      incl firsts system /\ incl (map fst system) (map fst firsts) /\
      forall a, seen a <> 0%Z -> In a (map fst firsts))
      by now destruct (fold_left step system start) end.
  induction system as [|[a m] system IH] using rev_ind; [easy|].
  rewrite fold_left_app. destruct (fold_left _ system _) as [seen firsts].
  destruct IH as (Hfrom & Hkept & Hseen). cbn [fold_left].
  destruct (equal_spec (seen a) 0%Z) as [|Ha%Hseen]; rewrite !map_app; repeat split;
    auto using incl_app_app, incl_refl, incl_appl.
  - intros b. unfold add_count. rewrite in_app_iff. destruct (equal_spec b a) as [->|]; cbn; auto.
  - apply incl_app; [easy|]. now intros ? [<-|[]].
Qed.

Lemma without_first_column_spec h a m : exists c, 0 < c /\ c * h = of_Z (sign_of h) /\
  py_without_first_column (h :: a, m) = (times c a, times c m).
Proof.
  unfold py_without_first_column. rewrite item_zero, drop_one. change py_sign with sign_of.
  destruct (equal_spec h 0) as [->|Hh]; [exists 1; repeat split; now apply Qc_is_canon|].
  assert (E : of_Z (sign_of h) / h * h = of_Z (sign_of h)) by now field.
  exists (of_Z (sign_of h) / h).
  repeat split; [|easy]. revert E. generalize (of_Z (sign_of h) / h). intros c.
  destruct (sign_of_spec h) as [[-> ?]|[[-> ?]|[-> ?]]]; [change (of_Z 1) with 1|easy|
    change (-1)%Z with (- (1))%Z; rewrite minus_one]; intros; nonlinear.
Qed.

Lemma dot_cons w h a : dot w (h :: a) = hd 0 w * h + dot (tl w) a.
Proof. destruct w; cbn; [ring|easy]. Qed.

Lemma greatest_in xs : xs <> [] -> In (greatest xs) xs.
Proof.
  unfold greatest. induction xs as [|a [|b xs] IH]; [easy|now left|]. cbn [extreme] in *.
  destruct (Qcleb _ a); [now left|right; now apply IH].
Qed.

Lemma between_spec lows highs : (forall a b, In a lows -> In b highs -> a < b) ->
  (forall a, In a lows -> a < py_between lows highs) /\
  (forall b, In b highs -> py_between lows highs < b).
Proof.
  intros H. unfold py_between.
  destruct (equal_spec (len highs) 0%Z) as [E|Hhighs]; [destruct highs; [|easy]|];
    (destruct (equal_spec (len lows) 0%Z) as [F|Hlows]; [destruct lows; [|easy]|]); [easy|..].
  - split; [intros a ?%greatest_spec; linear|easy].
  - split; [easy|]. intros b ?%least_spec; [linear|now intros ->].
  - destruct (least_spec highs) as [Hleast Hbelow]; [now intros ->|].
    assert (Hgreatest : In (greatest lows) lows) by (apply greatest_in; now intros ->).
    specialize (H _ _ Hgreatest Hleast). set (middle := _ / _).
    assert (middle * of_Z 2 = greatest lows + least highs) by now unfold middle; field.
    rewrite two in *.
    split; [intros a ?%greatest_spec|intros b ?%Hbelow]; linear.
Qed.

Section Column.
  Context (k m : nat) (system : list inequality) (shape : shaped (S k) m system).

  Lemma starting_with_source first row : In row (py_starting_with first system) ->
    exists h a of_a c, In (h :: a, of_a) system /\ 0 < c /\ c * h = of_Z first /\
    row = (times c a, times c of_a).
  Proof.
    intros ([[|h a] of_a] & <- & [Hin <-%equal_eq]%filter_In)%without_repeats_spec%in_map_iff;
      [now apply shape in Hin|].
    destruct (without_first_column_spec h a of_a) as (c & ?). exists h, a, of_a, c.
    cbn [fst]. now rewrite item_zero.
  Qed.

  Lemma starting_with_keeps h a of_a : In (h :: a, of_a) system -> exists c of_ca,
    0 < c /\ c * h = of_Z (sign_of h) /\
    In (times c a, of_ca) (py_starting_with (sign_of h) system).
  Proof.
    intros Hin. destruct (without_first_column_spec h a of_a) as (c & ? & ? & E).
    enough (In (times c a) (map fst (py_starting_with (sign_of h) system)))
      as ([? of_ca] & Ea & ?)%in_map_iff by (cbn in Ea; subst; eauto).
    apply without_repeats_spec. rewrite map_map. apply in_map_iff. exists (h :: a, of_a).
    rewrite E, filter_In, equal_iff. cbn [fst]. now rewrite item_zero.
  Qed.

  Lemma starting_with_shaped first : shaped k m (py_starting_with first system).
  Proof.
    intros row (h & a & of_a & c & [[= <-] <-]%shape & _ & _ & ->)%starting_with_source.
    split; apply map_length.
  Qed.

  Lemma in_eliminate row : In row (py_eliminate system) <-> In row (py_starting_with 0 system) \/
    exists a b, In a (py_starting_with 1 system) /\ In b (py_starting_with (-1) system) /\
    row = (plus (fst a) (fst b), plus (snd a) (snd b)).
  Proof.
    unfold py_eliminate. rewrite in_app_iff, in_flat_map. apply or_iff_compat_l. split.
    - intros ([a of_a] & ? & ([b of_b] & <- & ?)%in_map_iff). exists (a, of_a), (b, of_b).
      now rewrite !add_agrees.
    - intros ([a of_a] & [b of_b] & ? & ? & ->). exists (a, of_a). split; [easy|].
      apply in_map_iff. exists (b, of_b). now rewrite !add_agrees.
  Qed.

  Lemma eliminate_shaped : shaped k m (py_eliminate system).
  Proof.
    intros row [H|(a & b & ?%starting_with_shaped & ?%starting_with_shaped & ->)]%in_eliminate;
      [now apply starting_with_shaped in H|]. cbn [fst snd]. rewrite !plus_length. lia.
  Qed.

  Theorem substitute_solves rest :
    solves rest (py_eliminate system) -> solves (py_substitute system rest) system.
  Proof.
    intros H. unfold py_substitute. cbv zeta. set (lows := map _ _). set (highs := map _ _).
    destruct (between_spec lows highs) as [Hlows Hhighs].
    { intros ? ? ([a of_a] & <- & Ha)%in_map_iff ([b of_b] & <- & Hb)%in_map_iff.
      eassert (G : In _ (py_eliminate system)) by (apply in_eliminate; eauto 6).
      apply H in G. cbn [fst] in G. rewrite dot_plus in G. rewrite !dot_agrees. linear. }
    intros [[|h a] of_a] Hin; [now apply shape in Hin|]. cbn [fst dot].
    apply starting_with_keeps in Hin as (c & of_ca & Hc & E & Hin).
    set (first := py_between lows highs) in *.
    enough (G : 0 < first * (c * h) + py_dot rest (times c a))
      by (rewrite dot_agrees, dot_times in G; clear - G Hc; nonlinear).
    rewrite E. destruct (sign_of_spec h) as [[S _]|[[S _]|[S _]]]; rewrite S in *.
    - apply (in_map (fun '(a, _) => - py_dot rest a)), Hlows in Hin.
      change (of_Z 1) with 1. linear.
    - apply (or_introl (B := _)), in_eliminate, H in Hin. rewrite dot_agrees.
      change (of_Z 0) with 0. cbn [fst] in Hin. linear.
    - apply (in_map (fun '(a, _) => py_dot rest a)), Hhighs in Hin.
      change (-1)%Z with (- (1))%Z. rewrite minus_one. linear.
  Qed.
End Column.

(** * What the multipliers say *)

Definition is_mixture (multipliers : vec) : Prop :=
  (forall i, 0 <= dot multipliers (axis i)) /\ exists i, 0 < dot multipliers (axis i).

Lemma mixture_times c v : 0 < c -> is_mixture v -> is_mixture (times c v).
Proof.
  intros Hc [H [i Hi]]. split; [intros j; specialize (H j)|exists i];
    rewrite dot_comm, dot_times, dot_comm; nonlinear.
Qed.

Lemma mixture_plus u v : is_mixture u -> is_mixture v -> is_mixture (plus u v).
Proof.
  intros [Hu [i Hi]] [Hv _]. split; [intros j; specialize (Hu j); specialize (Hv j)|
    exists i; specialize (Hv i)]; rewrite dot_comm, dot_plus, !(dot_comm (axis _)); linear.
Qed.

(** A row's score is the mixture of the scores on R. [left w] is w in the columns that are left. *)
Definition mixes (R : list vec) (left : vec -> vec) (system : list inequality) : Prop :=
  forall row, In row system ->
  is_mixture (snd row) /\ forall w, dot (map (dot w) R) (snd row) = dot (left w) (fst row).

Theorem eliminate_mixes R left k m system : shaped (S k) m system ->
  mixes R left system -> mixes R (fun w => tl (left w)) (py_eliminate system).
Proof.
  intros shape H.
  assert (G : forall first row, In row (py_starting_with first system) ->
    is_mixture (snd row) /\ forall w,
    dot (map (dot w) R) (snd row) = hd 0 (left w) * of_Z first + dot (tl (left w)) (fst row)).
  { intros first row Hin. apply (starting_with_source k m system shape) in Hin
      as (h & a & of_a & c & [Hmix E]%H & Hc & <- & ->). cbn [fst snd] in *.
    split; [now apply mixture_times|]. intros w. rewrite !dot_times, E, dot_cons. ring. }
  intros row [[Hmix E]%G|(a & b & [Ha Ea]%G & [Hb Eb]%G & ->)]%in_eliminate; cbn [fst snd].
  - split; [easy|]. intros w. rewrite E. change (of_Z 0) with 0. ring.
  - split; [now apply mixture_plus|]. intros w. rewrite !dot_plus, Ea, Eb.
    change (-1)%Z with (- (1))%Z. rewrite of_Z_opp. ring.
Qed.
