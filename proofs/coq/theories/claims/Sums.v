(** Finite sums in an ordered ring, and quadratic forms. A vector is a function of an index. *)

From Certron Require Export Builtins OrderedRings.

Fixpoint total {K : ordered_ring} (indices : list Z) (f : Z -> K) : K :=
  match indices with [] => 0 | i :: indices => f i + total indices f end%K.

Definition inner {K : ordered_ring} (J : list Z) (u v : Z -> K) : K :=
  total J (fun k => u k * v k)%K.

Definition form {K : ordered_ring} (J : list Z) (G : Z -> Z -> K) (u : Z -> K) : K :=
  inner J u (fun j => inner J u (G j)).

Definition whole {K : ordered_ring} (n : Z) : K := embed (of_Z n).

Section Sums.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.
  Implicit Types (a b c : K) (f g u v : Z -> K) (I J : list Z).

  Lemma le_trans b a c : a <= b -> b <= c -> a <= c.
  Proof.
    intros H%gap_nonneg G%gap_nonneg. apply (le_by_gap _ _ _ (add_nonneg _ _ H G)). ring.
  Qed.

  Lemma add_le a b a' b' : a <= a' -> b <= b' -> a + b <= a' + b'.
  Proof.
    intros H%gap_nonneg G%gap_nonneg. apply (le_by_gap _ _ _ (add_nonneg _ _ H G)). ring.
  Qed.

  Lemma mul_le c a b : 0 <= c -> a <= b -> c * a <= c * b.
  Proof. intros H G%gap_nonneg. apply (le_by_gap _ _ _ (mul_nonneg _ _ H G)). ring. Qed.

  Lemma le_eq a b : a = b -> a <= b.
  Proof. intros ->. apply le_self. Qed.

  Lemma square_zero a : a * a <= 0 -> a = 0.
  Proof.
    intros H. destruct (lt_or_le a 0) as [Ha|[Ha|]%le_cases]; [| |easy];
      apply lt_excludes in H; try easy; [|now apply mul_pos].
    assert (Hb : 0 < - a) by (apply (lt_by_difference _ _ _ _ Ha); ring).
    apply (lt_by_difference _ _ _ _ (mul_pos _ _ Hb Hb)). ring.
  Qed.

  Lemma whole_add m n : whole (m + n) = whole m + whole n :> K.
  Proof. unfold whole. now rewrite of_Z_add, embed_add. Qed.

  Lemma whole_mul m n : whole (m * n) = whole m * whole n :> K.
  Proof. unfold whole. now rewrite of_Z_mul, embed_mul. Qed.

  Lemma whole_sub m n : whole (m - n) = whole m - whole n :> K.
  Proof. unfold Z.sub. rewrite whole_add. unfold whole. rewrite of_Z_opp, embed_opp. ring. Qed.

  Lemma whole_1 : whole 1 = ring_1 :> K.
  Proof. apply embed_1. Qed.

  Lemma whole_lt m n : (m < n)%Z -> (whole m : K) < whole n.
  Proof. intros H%of_Z_lt. now apply embed_below. Qed.

  Lemma whole_total I (f : Z -> Z) : whole (Zsum (map f I)) = total I (fun i => whole (f i) : K).
  Proof. induction I as [|i I IH]; [apply embed_0|]. cbn [total]. now rewrite <- IH, <- whole_add. Qed.

  Lemma total_ext I f g : (forall i, In i I -> f i = g i) -> total I f = total I g.
  Proof. induction I as [|i I IH]; intros H; [easy|]. cbn. rewrite H, IH; auto using in_eq, in_cons. Qed.

  Lemma total_le I f g : (forall i, In i I -> f i <= g i) -> total I f <= total I g.
  Proof. induction I; intros H; [apply le_self|]. apply add_le; auto using in_eq, in_cons. Qed.

  Lemma total_nonneg I f : (forall i, In i I -> 0 <= f i) -> 0 <= total I f.
  Proof. induction I; intros H; [apply le_self|]. apply add_nonneg; auto using in_eq, in_cons. Qed.

  Lemma total_add I f g : total I (fun i => f i + g i) = total I f + total I g.
  Proof. induction I as [|i I IH]; cbn; rewrite ?IH; ring. Qed.

  Lemma total_sub I f g : total I (fun i => f i - g i) = total I f - total I g.
  Proof. induction I as [|i I IH]; cbn; rewrite ?IH; ring. Qed.

  Lemma total_mul I c f : total I (fun i => c * f i) = c * total I f.
  Proof. induction I as [|i I IH]; cbn; rewrite ?IH; ring. Qed.

  Lemma total_constant I c : total I (fun _ => c) = whole (len I) * c.
  Proof.
    induction I as [|i I IH]; cbn [total]; [change (whole _) with (embed 0%Qc : K)|];
      rewrite ?embed_0, ?IH, ?len_cons, ?whole_add, ?whole_1; ring.
  Qed.

  Lemma total_zero I f : (forall i, In i I -> f i = 0) -> total I f = 0.
  Proof. intros ->%total_ext. rewrite total_constant. ring. Qed.

  Lemma total_swap I J (f : Z -> Z -> K) :
    total I (fun i => total J (f i)) = total J (fun j => total I (fun i => f i j)).
  Proof. induction I as [|i I IH]; cbn; [now rewrite total_zero|now rewrite IH, total_add]. Qed.

  Lemma inner_ext J u v v' : (forall k, In k J -> v k = v' k) -> inner J u v = inner J u v'.
  Proof. intros H. apply total_ext. now intros k ->%H. Qed.

  Lemma inner_comm J u v : inner J u v = inner J v u.
  Proof. apply total_ext. intros. ring. Qed.

  Lemma inner_sub J u f g : inner J u (fun k => f k - g k) = inner J u f - inner J u g.
  Proof. unfold inner. rewrite <- total_sub. apply total_ext. intros. ring. Qed.

  Lemma inner_mul J u c f : inner J u (fun k => c * f k) = c * inner J u f.
  Proof. unfold inner. rewrite <- total_mul. apply total_ext. intros. ring. Qed.

  Lemma inner_total I J u (f : Z -> Z -> K) :
    inner J u (fun k => total I (fun i => f i k)) = total I (fun i => inner J u (f i)).
  Proof. unfold inner. rewrite total_swap. apply total_ext. intros. now rewrite total_mul. Qed.

  Definition only_at (j : Z) c (k : Z) : K := if equal k j then c else 0.

  Lemma inner_only_at J u j c : NoDup J -> In j J -> inner J u (only_at j c) = u j * c.
  Proof.
    unfold inner, only_at. induction 1 as [|i J Hi _ IH]; [easy|]. cbn [total].
    destruct (equal_spec i j) as [->|]; intros Hj.
    - rewrite total_zero; [ring|]. intros k Hk. destruct (equal_spec k j); [congruence|ring].
    - rewrite IH; [ring|now destruct Hj].
  Qed.

  Lemma inner_nonneg J u : 0 <= inner J u u.
  Proof. apply total_nonneg. intros. apply square_nonneg. Qed.

  Lemma inner_zero J u : inner J u u <= 0 -> forall k, In k J -> u k = 0.
  Proof.
    induction J as [|j J IH]; [easy|]. intros H k [<-|Hk]; [apply square_zero|apply IH; [|easy]];
      (eapply le_trans; [|exact H]).
    - apply (le_by_gap _ _ _ (inner_nonneg J u)). unfold inner. cbn. ring.
    - apply (le_by_gap _ _ _ (square_nonneg (u j))). unfold inner. cbn. ring.
  Qed.

  Lemma mixed_square J a b u v : let d k := a * v k - b * u k in
    inner J d d = a * a * inner J v v - (a + a) * b * inner J u v + b * b * inner J u u.
  Proof. unfold inner. induction J as [|j J IH]; cbn in *; rewrite ?IH; ring. Qed.

  Lemma inner_squared_le J u v : inner J u v * inner J u v <= inner J u u * inner J v v.
  Proof.
    induction J as [|j J IH%gap_nonneg]; [apply le_self|].
    apply (le_by_gap _ _ _ (add_nonneg _ _ IH (inner_nonneg J (fun k => u j * v k - v j * u k)))).
    rewrite mixed_square. unfold inner. cbn. ring.
  Qed.

  Lemma squares_le_square I f : (forall i, In i I -> 0 <= f i) -> inner I f f <= total I f * total I f.
  Proof.
    induction I as [|i I IH]; intros H; [apply square_nonneg|].
    assert (P : 0 <= f i * total I f) by (apply mul_nonneg, total_nonneg; auto using in_eq, in_cons).
    specialize (IH (fun k Hk => H k (or_intror Hk))). apply gap_nonneg in IH.
    apply (le_by_gap _ _ _ (add_nonneg _ _ IH (add_nonneg _ _ P P))). unfold inner. cbn. ring.
  Qed.

  (** |u|² ≤ 2 |v|² + 2 |u - v|² *)
  Lemma near_squares J u v : let d k := u k - v k in
    inner J u u <= (ring_1 + ring_1) * (inner J v v + inner J d d).
  Proof.
    unfold inner. cbv zeta. rewrite <- total_add, <- total_mul. apply total_le. intros k _.
    apply (le_by_gap _ _ _ (square_nonneg (u k - v k - v k))). ring.
  Qed.

  Lemma form_ext J G G' u :
    (forall j k, In j J -> In k J -> G j k = G' j k) -> form J G u = form J G' u.
  Proof. intros H. apply inner_ext. intros j Hj. apply inner_ext. auto. Qed.

  Lemma form_sub J G P u : form J (fun j k => G j k - P j k) u = form J G u - form J P u.
  Proof. unfold form. rewrite <- inner_sub. apply inner_ext. intros. apply inner_sub. Qed.

  (** uᵀ AᵀA u = |A u|² *)
  Lemma form_of_gram I J (A : Z -> Z -> K) u :
    form J (fun j k => total I (fun i => A i j * A i k)) u =
    inner I (fun i => inner J u (A i)) (fun i => inner J u (A i)).
  Proof.
    unfold form. rewrite (inner_ext J u _ (fun j => total I (fun i => inner J u (A i) * A i j))).
    - rewrite inner_total. apply total_ext. intros. apply inner_mul.
    - intros j _. rewrite inner_total. apply total_ext. intros i _. rewrite inner_mul. ring.
  Qed.

  Lemma form_of_level J c u : NoDup J -> form J (fun j => only_at j c) u = c * inner J u u.
  Proof.
    intros H. rewrite <- inner_mul. apply inner_ext. intros. rewrite inner_only_at by easy. ring.
  Qed.

  Lemma form_squared_le J D u : form J D u * form J D u <=
    inner J u u * (inner J u u * total J (fun j => inner J (D j) (D j))).
  Proof.
    eapply le_trans; [apply inner_squared_le|]. apply mul_le; [apply inner_nonneg|].
    rewrite <- total_mul. apply total_le. intros. apply inner_squared_le.
  Qed.
End Sums.
